import type { Pattern } from '#libs/matcher';

const ZONE = { zone: 'zone', zones: 'zones' };
const WINDOW = { ...ZONE, hours: 'hours' };
const RANKING = { ...WINDOW, top: 'limit' };

/** What may be said of any current setting, of any window of traffic, and of any ranking of requests. */
const STATE = 'cloudflare named now from';
const PAST = 'cloudflare named recent within flow to metric';
const RANKED = `${PAST} top by count requests traffic figures`;

/** By recipe name. A concept that a pattern leaves out is one that would make the recipe's answer wrong. */
export const patterns: Record<string, Pattern[]> = {
  'zones.list': [
    { needs: 'sites|zones', allows: `${STATE} account names manage count total` },
    { needs: 'site list|which|ask|show|count', allows: `${STATE} account names manage total` },
  ],
  'zone.status': [
    { needs: 'nameserver', allows: `${STATE} manage site status and`, takes: ZONE },
    { needs: 'status zone|zones|site', allows: STATE, takes: ZONE },
    { needs: 'zoneState zone is|ask|query', allows: `${STATE} status or`, takes: { zone: 'zone' } },
  ],
  'zone.settings': [{ needs: 'settings zone|zones|site', allows: STATE, takes: ZONE }],
  'zone.overview': [{ needs: 'summary zone|site', allows: STATE, takes: { zone: 'zone' } }],

  'dns.list': [{ needs: 'dns|recordType|record dns|recordType|zone', allows: `${STATE} lookup content`, takes: { ...ZONE, type: 'recordType' } }],
  'dns.count': [{ needs: 'count dns|recordType|record dns|recordType|zone', allows: `${STATE} total`, takes: { ...ZONE, type: 'recordType' } }],
  'dns.lookup': [
    {
      needs: 'host dns|record|recordType|lookup|resolves|address',
      allows: 'cloudflare now content',
      takes: { zone: 'parent', name: 'host', type: 'recordType' },
    },
    {
      needs: 'host resolves',
      allows: 'cloudflare now dns record address where',
      takes: { zone: 'parent', name: 'host', type: 'recordType' },
    },
    { needs: 'zone resolves', allows: 'cloudflare now address where', takes: { zone: 'zone', name: 'zone' } },
  ],
  'dns.pointing_at': [{ needs: 'ip points record|dns', allows: `${STATE} to`, takes: { ...ZONE, content: 'ip' } }],
  'dns.analytics': [{ needs: 'dns queries', allows: `${PAST} count amount total figures`, takes: WINDOW }],

  'ssl.mode': [
    { needs: 'ssl mode|setting', allows: `${STATE} settings`, takes: ZONE },
    { needs: 'sslLevel zone is|ask|which', allows: `${STATE} ssl mode value or`, takes: { zone: 'zone' } },
  ],
  'ssl.certificates': [
    { needs: 'certificate', allows: `${STATE} ssl status`, takes: ZONE },
    { needs: 'certificate expiry', allows: `${STATE} ssl when and that`, takes: ZONE },
    { needs: 'certificate when expiring', allows: `${STATE} ssl and`, takes: ZONE },
  ],
  'ssl.expiring': [
    {
      needs: 'certificate expiring',
      allows: `cloudflare named ssl ahead within account zones that`,
      takes: { zone: 'zone', hours: 'hours' },
    },
    { needs: 'certificate expiry ahead', allows: 'cloudflare named ssl within', takes: { zone: 'zone', hours: 'hours' } },
  ],

  'cache.savings': [
    { needs: 'saved cache|bytes|traffic|cloudflare', allows: `${PAST} bytes traffic share amount by from total figures thanksTo fromCache`, takes: WINDOW },
    { needs: 'saved share', allows: PAST, takes: WINDOW },
    { needs: 'fromCache bytes|traffic share|amount', allows: `${PAST} againstOrigin`, takes: WINDOW },
  ],
  'cache.rules': [{ needs: 'cache rule', allows: `${STATE} settings`, takes: ZONE }],
  'rules.list': [{ needs: 'rule', allows: `${STATE} settings redirect`, takes: { ...ZONE, type: 'ruleFamily' } }],

  'r2.buckets': [
    { needs: 'buckets', allows: `${STATE} r2 account names count total` },
    { needs: 'bucket list|which|ask|show|count', allows: `${STATE} r2 account names total` },
  ],
  'r2.storage': [
    { needs: 'r2|bucket size|usage|bytes', allows: `${STATE} metric account amount total`, takes: { name: 'name' } },
    { needs: 'r2|bucket amount', allows: `${STATE} account total`, takes: { name: 'name' } },
  ],
  'r2.operations': [{ needs: 'r2|bucket operations', allows: 'cloudflare recent count total', takes: { name: 'name', hours: 'hours' } }],
  'r2.domains': [{ needs: 'r2|bucket|buckets customDomain', allows: STATE, takes: { name: 'name' } }],

  'traffic.total': [{ needs: 'traffic|requests|bytes', allows: `${PAST} count amount total usage figures summary and`, takes: WINDOW }],
  'traffic.over_time': [{ needs: 'traffic|requests timeline', allows: `${PAST} count`, takes: WINDOW }],
  'traffic.top_zones': [
    { needs: 'sites|site|zones top metric', allows: `${PAST} by count bytes requests traffic`, takes: { by: 'metric', hours: 'hours', top: 'limit' } },
  ],
  'traffic.top_countries': [
    { needs: 'country top|by|traffic|requests|visitors', allows: `${RANKED} visitors from where`, takes: RANKING },
    { needs: 'where from traffic|requests|visitors top', allows: PAST, takes: RANKING },
  ],
  'traffic.top_paths': [{ needs: 'page top|by', allows: `${RANKED} visitors`, takes: RANKING }],
  'traffic.errors_by_host': [{ needs: 'serverError hosts', allows: `${RANKED} error responses from`, takes: RANKING }],
  'traffic.status_codes': [{ needs: 'statusCode', allows: `${RANKED} share responses summary`, takes: WINDOW }],

  'waf.events': [
    { needs: 'waf events|log|entries|blocked', allows: PAST, takes: { ...RANKING, type: 'blocked' } },
    { needs: 'blocked events|requests|recent', allows: `${PAST} waf log`, takes: { ...RANKING, type: 'blocked' } },
    { needs: 'waf block recent|limit', allows: PAST, takes: { ...RANKING, type: 'blocked' } },
  ],
  'waf.top_ips': [{ needs: 'address waf|blocked top|by', allows: `${RANKED} events block`, takes: { ...RANKING, type: 'blocked' } }],
  'audit.recent': [
    { needs: 'audit', allows: 'cloudflare named recent within from account log events entries', takes: { zone: 'zone', hours: 'hours', top: 'limit' } },
  ],
};
