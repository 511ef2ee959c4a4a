import { example } from './example.ts';

export const dns = `## DNS
Names are full and lower case, without a final dot. ttl 1 means automatic. Only A, AAAA and CNAME can be proxied. TXT content may be quoted, in several parts: use includes(). SPF is a TXT on the apex, DMARC on _dmarc.<zone>.
dns.analytics filters: queryName, queryType ('AAAA'), responseCode ('NXDOMAIN'), coloName.
DNSSEC: GET /zones/{id}/dnssec, result.status.
Never count an MX or TXT record as "not proxied".
Never look for a missing record among the rows: start from scope.zones.
${example(`
const { scope, records } = await recipes.dns.list({ zones: 'all', type: 'MX' });
const withMail = new Set(records.map((r) => r.zone));
return scope.zones.filter((zone) => !withMail.has(zone));
`)}`;

export const zone = `## Zones
status is active, pending, initializing or moved. plan is free, pro, business or enterprise.
Setting ids include always_use_https, min_tls_version ('1.2'), tls_1_3, http3, security_level, cache_level, browser_cache_ttl, development_mode and security_header (HSTS: value.strict_transport_security.enabled).
Never look for paused in status: a paused zone is active, with paused true.
Never test a switch for truth: it is 'on' or 'off'.
${example(`
const { settings } = await recipes.zone.settings({ zones: 'all', name: 'always_use_https' });
return settings.filter((s) => s.value === 'off').map((s) => s.zone);
`)}`;

export const ssl = `## SSL/TLS
Mode 'strict' is Full (strict); 'full' does not verify the origin. A certificate's type is universal, advanced or uploaded; Cloudflare renews all but uploaded ones. status is active, expired, pending_* or *_timed_out (failed).
TLS settings: recipes.zone.settings({zone, name}) gives {settings:[{zone,id,value}]}; name is min_tls_version, tls_1_3 or always_use_https.
Never compare days_left without excluding null.
${example(`
const { zones } = await recipes.ssl.mode({ zones: 'all' });
return zones.filter((z) => z.mode !== 'strict');
`)}`;

export const rules = `## Rules
parameters by type: redirect from_value.{target_url.{value|expression},status_code}; transform uri.{path,query} or headers.<name>.{operation,value}; origin host_header, origin.{host,port}; cache cache, edge_ttl; config ssl; page one key per action, such as forwarding_url.
Account Bulk Redirects: /accounts/{id}/rules/lists, kind 'redirect'.
Never report a rule as in force without checking enabled.
Never use /zones/{id}/rules: it does not exist.
${example(`
const { rules } = await recipes.rules.list({ zone: 'example.com', type: 'redirect' });
return rules.map((r) => ({ when: r.expression, status: r.parameters.from_value?.status_code, enabled: r.enabled }));
`)}`;

export const audit = `## Audit log
Cloudflare's own record of who changed what. actor is an email address, a token's name or 'system'. resource is like dns_record, zone_setting or ruleset.
Never filter or count without a window: the default is only the newest 20.
${example(`
const { entries } = await recipes.audit.recent({ hours: 168 });
return entries.filter((e) => e.action === 'delete').map(({ at, actor, description, zone }) => ({ at, actor, description, zone }));
`)}`;
