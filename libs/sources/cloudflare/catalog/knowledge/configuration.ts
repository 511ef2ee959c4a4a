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
const zones = scope.zones.filter((zone) => !withMail.has(zone));
return { headline: \`Zones with no MX record: \${zones.length} of \${scope.zones.length}.\`, zones };
`)}`;

export const zone = `## Zones
status is active, pending, initializing or moved. plan is free, pro, business or enterprise.
Setting ids include always_use_https, min_tls_version ('1.2'), tls_1_3, http3, security_level, cache_level, browser_cache_ttl, development_mode and security_header (HSTS: value.strict_transport_security.enabled).
Worker invocations: in viewer{accounts(filter:{accountTag})}, workersInvocationsAdaptive(filter:{datetime_geq,datetime_lt},limit){sum{requests errors} dimensions{scriptName}}.
Never look for paused in status: a paused zone is active, with paused true.
Never test a switch for truth: it is 'on' or 'off'.
${example(`
const { settings } = await recipes.zone.settings({ zones: 'all', name: 'always_use_https' });
const zones = settings.filter((s) => s.value === 'off').map((s) => s.zone);
return { headline: \`Zones with Always Use HTTPS off: \${zones.length} of \${settings.length}.\`, zones };
`)}`;

export const ssl = `## SSL/TLS
Mode 'strict' is Full (strict); 'full' does not verify the origin. A certificate's type is universal, advanced or uploaded; Cloudflare renews all but uploaded ones. status is active, expired, pending_* or *_timed_out (failed).
TLS settings: recipes.zone.settings({zone, name}) gives {settings:[{zone,id,value}]}; name is min_tls_version, tls_1_3 or always_use_https.
Never compare days_left without excluding null.
${example(`
const { zones } = await recipes.ssl.mode({ zones: 'all' });
const others = zones.filter((z) => z.mode !== 'strict');
return { headline: \`Zones not on Full (strict): \${others.length} of \${zones.length}.\`, zones: others };
`)}`;

export const rules = `## Rules
parameters by type: redirect from_value.{target_url.{value|expression},status_code}; transform uri.{path,query} or headers.<name>.{operation,value}; origin host_header, origin.{host,port}; cache cache, edge_ttl; config ssl; page one key per action, such as forwarding_url.
Account Bulk Redirects: /accounts/{id}/rules/lists, kind 'redirect'.
Never report a rule as in force without checking enabled.
Never use /zones/{id}/rules: it does not exist.
${example(`
const { rules } = await recipes.rules.list({ zone: 'example.com', type: 'redirect' });
const redirects = rules.filter((r) => r.enabled).map((r) => ({ when: r.expression, status: r.parameters.from_value?.status_code }));
return { headline: \`Redirects in force on example.com: \${redirects.length}.\`, redirects };
`)}`;

export const audit = `## Audit log
Cloudflare's own record of who changed what. actor is the name of the token that was used, else an email address or 'system'. resource is dns_record, zone_setting, ruleset or another product's name. target names the thing ('A www.example.com'); before and after hold its fields, such as content or value.
Never filter or count without a window: the default is only the newest 20.
${example(`
const { entries } = await recipes.audit.recent({ hours: 168 });
const deletions = entries.filter((e) => e.action === 'delete').map(({ at, actor, description, zone }) => ({ at, actor, description, zone }));
return { headline: \`Deletions in the last 7 days: \${deletions.length}.\`, deletions };
`)}`;
