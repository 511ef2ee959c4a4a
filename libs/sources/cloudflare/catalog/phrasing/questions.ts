import type { Pattern } from '#libs/understanding';

const ZONE = { zone: 'zone', zones: 'zones' };
const WINDOW = { ...ZONE, hours: 'hours' };
const RANKING = { ...WINDOW, top: 'limit' };

/**
 * The extra concepts that each kind of question may contain. The kinds are a setting, a list, past traffic and a
 * ranking.
 */
const STATE = 'cloudflare named now from list how content';
const INVENTORY = 'cloudflare now from list account names manage total';
const PAST = 'cloudflare named recent within flow to metric data past how';
const RANKED = `${PAST} list top by count cause requests traffic figures`;

/** The patterns for each recipe, keyed by its name. A pattern omits any concept that would make the answer wrong. */
export const patterns: Record<string, Pattern[]> = {
  'zones.list': [
    { needs: 'sites|zones', allows: `${INVENTORY} count` },
    { needs: 'site list|count|account|manage|all|cloudflare', allows: INVENTORY },
  ],
  'zone.status': [
    { needs: 'nameserver', allows: `${STATE} manage flow site status and`, takes: ZONE },
    { needs: 'nameserver manage past', allows: STATE, takes: ZONE },
    { needs: 'status zone|zones|site', allows: STATE, takes: ZONE },
    { needs: 'zoneState zone is|ask|query|or', allows: `${STATE} status or`, takes: { zone: 'zone' } },
  ],
  'zone.settings': [{ needs: 'settings zone|zones|site', allows: `${STATE} entries`, takes: ZONE }],
  'zone.overview': [{ needs: 'summary zone|site', allows: `${STATE} recent`, takes: { zone: 'zone', hours: 'hours' } }],

  'dns.list': [
    {
      needs: 'dns|recordType|record dns|recordType|zone',
      allows: `${STATE} lookup entries under summary`,
      takes: { ...ZONE, type: 'recordType' },
    },
    { needs: 'is recordType zone', allows: `${STATE} dns record article`, takes: { ...ZONE, type: 'recordType' } },
  ],
  'dns.count': [
    {
      needs: 'count|total dns|recordType|record dns|recordType|zone',
      allows: `${STATE} entries under`,
      takes: { ...ZONE, type: 'recordType' },
    },
  ],
  'dns.lookup': [
    {
      needs: 'host dns|record|recordType|lookup|resolves|address',
      allows: 'cloudflare now content list how called',
      takes: { zone: 'parent', name: 'host', type: 'recordType' },
    },
    {
      needs: 'host resolves',
      allows: 'cloudflare now dns record address where content',
      takes: { zone: 'parent', name: 'host', type: 'recordType' },
    },
    {
      needs: 'host record|recordType is',
      allows: 'cloudflare now dns article',
      takes: { zone: 'parent', name: 'host', type: 'recordType' },
    },
    { needs: 'zone resolves', allows: 'cloudflare now address where', takes: { zone: 'zone', name: 'zone' } },
  ],
  'dns.pointing_at': [
    {
      needs: 'ip points record|dns|recordType',
      allows: `${STATE} to`,
      takes: { ...ZONE, content: 'ip', type: 'recordType' },
      accountWide: true,
    },
  ],
  'dns.analytics': [{ needs: 'dns queries', allows: `${PAST} count amount total figures`, takes: WINDOW }],

  'ssl.mode': [
    { needs: 'ssl mode|setting', allows: `${STATE} settings`, takes: ZONE },
    { needs: 'sslLevel zone is|ask|which|or', allows: `${STATE} ssl mode value and`, takes: { zone: 'zone' } },
  ],
  'ssl.certificates': [
    { needs: 'certificate', allows: `${STATE} ssl status`, takes: ZONE },
    { needs: 'certificate|ssl expiry', allows: `${STATE} when and that`, takes: ZONE },
    { needs: 'certificate|ssl when expiring', allows: `${STATE} that and`, takes: ZONE },
  ],
  'ssl.expiring': [
    {
      needs: 'certificate|ssl expiring',
      allows: 'cloudflare named list ssl ahead within account zones that',
      takes: { zone: 'zone', hours: 'hours' },
      accountWide: true,
    },
    {
      needs: 'certificate|ssl expiry ahead',
      allows: 'cloudflare named list ssl ahead within account zones',
      takes: { zone: 'zone', hours: 'hours' },
      accountWide: true,
    },
  ],

  'cache.savings': [
    {
      needs: 'saved cache|bytes|traffic|cloudflare',
      allows: `${PAST} bytes traffic share amount by from total figures thanksTo fromCache`,
      takes: WINDOW,
    },
    { needs: 'saved origin bytes|traffic', allows: `${PAST} cache amount share by thanksTo`, takes: WINDOW },
    { needs: 'cached bytes share', allows: `${PAST} total`, takes: WINDOW },
    { needs: 'saved share', allows: `${PAST} amount`, takes: WINDOW },
    { needs: 'fromCache bytes|traffic share|amount', allows: `${PAST} againstOrigin total`, takes: WINDOW },
  ],
  'cache.rules': [{ needs: 'cache rule', allows: STATE, takes: ZONE }],
  'rules.list': [
    {
      needs: 'rule zone|zones|ruleFamily|list|cloudflare',
      allows: `${STATE} redirect summary`,
      takes: { ...ZONE, type: 'ruleFamily' },
    },
    { needs: 'redirect list|settings|show', allows: STATE, takes: { ...ZONE, type: 'ruleFamily' } },
  ],

  'r2.buckets': [
    { needs: 'r2 list', allows: STATE },
    { needs: 'buckets', allows: `${INVENTORY} r2 count` },
    { needs: 'bucket list|which|ask|show|count', allows: `${INVENTORY} r2` },
  ],
  'r2.storage': [
    { needs: 'r2|bucket size|usage', allows: `${STATE} account amount total`, takes: { name: 'name' } },
    {
      needs: 'r2|bucket data|bytes amount|size',
      allows: `${STATE} account total bytes metric usage`,
      takes: { name: 'name' },
    },
  ],
  'r2.operations': [
    { needs: 'r2|bucket operations', allows: 'cloudflare recent count total', takes: { name: 'name', hours: 'hours' } },
  ],
  'r2.domains': [{ needs: 'r2|bucket|buckets customDomain', allows: STATE, takes: { name: 'name' } }],

  'traffic.total': [
    { needs: 'traffic|requests|bytes', allows: `${PAST} count amount total usage figures summary and`, takes: WINDOW },
  ],
  'traffic.over_time': [
    { needs: 'traffic|requests|bytes timeline', allows: `${PAST} count`, takes: { ...WINDOW, by: 'metric' } },
  ],
  'traffic.top_zones': [
    {
      needs: 'sites|site|zones top metric',
      allows: `${PAST} list by count bytes requests traffic`,
      takes: { by: 'metric', hours: 'hours', top: 'limit' },
    },
  ],
  'traffic.top_countries': [
    {
      needs: 'country top|by|traffic|requests|visitors',
      allows: `${RANKED} visitors from where amount share`,
      takes: RANKING,
    },
    { needs: 'where from traffic|requests|visitors', allows: `${PAST} top`, takes: RANKING },
  ],
  'traffic.top_paths': [{ needs: 'page top|by', allows: `${RANKED} visitors where`, takes: RANKING }],
  'traffic.errors_by_host': [
    { needs: 'serverError hosts', allows: `${RANKED} error responses from where worst under`, takes: RANKING },
  ],
  'traffic.status_codes': [{ needs: 'statusCode', allows: `${RANKED} share amount responses summary`, takes: WINDOW }],

  'waf.events': [
    { needs: 'waf events|log|entries|blocked', allows: `${PAST} list`, takes: { ...RANKING, type: 'blocked' } },
    { needs: 'blocked events|requests|recent', allows: `${PAST} list waf log`, takes: { ...RANKING, type: 'blocked' } },
    { needs: 'waf flow which|what', allows: 'cloudflare named recent within past', takes: WINDOW },
    { needs: 'waf block recent|limit', allows: PAST, takes: { ...RANKING, type: 'blocked' } },
  ],
  'waf.top_ips': [
    {
      needs: 'address waf|blocked top|by',
      allows: `${RANKED} events block worst from log where who`,
      takes: { ...RANKING, type: 'blocked' },
    },
  ],
  'gateway.shadow_mcp': [
    {
      needs: 'shadowMcp',
      allows: 'cloudflare list recent within flow account past',
      takes: { hours: 'hours' },
      accountWide: true,
    },
  ],
  'audit.recent': [
    {
      needs: 'audit',
      allows: 'cloudflare named list recent within flow from account log events entries past',
      takes: { zone: 'zone', hours: 'hours', top: 'limit' },
      accountWide: true,
    },
    {
      needs: 'edits zone|account|cloudflare',
      allows: 'changed audit named list recent within to past',
      takes: { zone: 'zone', hours: 'hours', top: 'limit' },
      accountWide: true,
      // "What changed" asks for deployments too, which the audit log of a zone lacks.
      answeredByForm: true,
    },
  ],
};
