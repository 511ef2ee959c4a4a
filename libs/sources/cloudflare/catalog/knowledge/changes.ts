// The extra instructions that a model gets when a request may change something.
import type { Knowledge } from '#libs/sources/kit';
import { example } from './questions.ts';

const common = `# Cloudflare changes
Write with cloudflare.request({method, path, body}). Z is /zones/{id}, with the id from cloudflare.zone(name); A is /accounts/{accountId}.
Only the writes in the sheets exist, and unknown body fields are refused. Send only what was asked for.
Duplicates and clashes are checked for you: do not read first to see whether something exists.
Rules are under Z/rulesets/phases/{phase}/entrypoint: GET it for .result.rules, POST …/rules to add one (also the first), PATCH …/rules/{id} with only the fields that change (null removes one).
Never use a write's result, or read back what you wrote, unless a later write needs its id: that costs another approval.
Never guess a zone, name or value, and never use the default zone: ask instead.
Never DELETE, and never PUT a ruleset or a record.`;

const findZone = `const z = await cloudflare.zone('example.com');`;
const entryPoint = (phase: string): string => `const path = \`/zones/\${z.id}/rulesets/phases/${phase}/entrypoint\`;`;

const dns = `POST Z/dns_records {type, name (in full), content, ttl?, proxied?, comment?}. MX also takes priority. CAA and SRV take content as in a zone file.
PATCH Z/dns_records/{id} changes content, ttl, proxied or comment; find the id by listing with {name, type}.
${example(`${findZone}
await cloudflare.request({method:'POST', path:\`/zones/\${z.id}/dns_records\`, body:{type:'A', name:'status.example.com', content:'203.0.113.80'}});
return {added:'status.example.com'};`)}
Never add a record when asked to change one: both would answer.`;

const zone = `POST /zones {name, account:{id}} adds a zone. If asked for its name servers, return (await cloudflare.zone(name)).name_servers afterwards.
${example(`await cloudflare.request({method:'POST', path:'/zones', body:{name:'new-shop.example', account:{id:accountId}}});
return {added:'new-shop.example'};`)}
Under Attack mode is PATCH Z/settings/security_level {value:'under_attack', minutes?}, and development mode …/development_mode {value:'on', minutes?}. Both end by themselves.
Never add a subdomain as a zone: it is a DNS record. Never change a zone's plan.`;

const cache = `POST Z/purge_cache {files:[up to 100 full URLs]}, or {tags:[…]}, or {prefixes:['static.example.com/img/']}.
Cache rule: {description, expression, action_parameters:{cache, edge_ttl, browser_ttl}}. To ignore the query string: cache_key:{custom_key:{query_string:{exclude:{all:true}}}}.
${example(`${findZone}
${entryPoint('http_request_cache_settings')}
const rule = (await cloudflare.request({path})).result.rules.find(r => r.description === 'images');
await cloudflare.request({method:'PATCH', path:\`\${path}/rules/\${rule.id}\`, body:{action_parameters:{edge_ttl:{mode:'override_origin', default:86400}}}});
return {edited:'images'};`)}
Never purge a wildcard, a host or a whole zone.`;

const ssl = `PATCH Z/settings/ssl {value}: off, flexible, full, or strict for "Full (strict)". In place of ssl: min_tls_version ('1.2'), or always_use_https, automatic_https_rewrites, tls_1_3, http3 ('on', 'off').
${example(`${findZone}
await cloudflare.request({method:'PATCH', path:\`/zones/\${z.id}/settings/ssl\`, body:{value:'full'}});
return {zone:z.name, mode:'full'};`)}
Never change certificates or any other setting.`;

const rules = `A redirect's target_url is {value} or {expression}.
${example(`${findZone}
${entryPoint('http_request_dynamic_redirect')}
await cloudflare.request({method:'POST', path:\`\${path}/rules\`, body:{description:'sale', expression:'http.request.uri.path eq "/sale"', action_parameters:{from_value:{status_code:301, target_url:{value:'https://example.com/event'}}}}});
return {added:'sale'};`)}
Never change transform, origin, configuration or page rules: only cache, redirect and custom WAF rules.`;

const r2 = `POST A/r2/buckets {name, locationHint? (apac, eeur, enam, weur, wnam, oc), storageClass?}; query {jurisdiction:'eu'} or 'us' if asked.
POST A/r2/buckets/{name}/domains/custom {domain} attaches a domain and makes the bucket public. PUT …/custom/{domain} {enabled?, minTLS?} changes one.
${example(`const path = \`/accounts/\${accountId}/r2/buckets\`;
await cloudflare.request({method:'POST', path, body:{name:'press-kit'}});
await cloudflare.request({method:'POST', path:\`\${path}/press-kit/domains/custom\`, body:{domain:'press.example.com'}});
return {created:'press-kit'};`)}
Never add the domain's DNS record. To switch domains, only attach the new one.`;

const waf = `To block or challenge, never write a rule. Call cloudflare.block once for each value: {on: a zone or host, by: 'ip' (or a range), 'asn', 'country' (ISO) or 'userAgent' (contains), value, mode?: 'challenge', path?: '/login' or '/api/*'}.
cloudflare.rateLimit({on, path, requests, perSeconds, mode?}) counts each address.
Under Attack mode: PATCH Z/settings/security_level {value:'under_attack'}.
These three last an hour, unless you add minutes (to 10080, or 'none' if asked for good).
${example(`await cloudflare.block({on:'example.com', by:'ip', value:'198.51.100.0/24', minutes:30});
return {blocked:'198.51.100.0/24'};`)}
For anything else, a rule in the phase http_request_firewall_custom: {description, expression, action}, with block, managed_challenge, log, or skip with action_parameters:{ruleset:'current'} and position:{index:1}.
Never guess a rate, edit a rule named "opsgate: …", or change managed or IP access rules.`;

export const changeKnowledge: Knowledge = { common, sheets: { dns, zone, cache, ssl, rules, r2, waf } };
