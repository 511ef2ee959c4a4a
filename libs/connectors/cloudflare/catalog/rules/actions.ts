import { z } from 'zod';
import { REASONS, Refusal } from './refusal.ts';
import { expandScope } from './routes.ts';
import { compileTemplate } from './template.ts';

const UrlWithoutWildcard = z.string().regex(/^[^*]+$/);
const PurgeOfUrls = z.strictObject({
  files: z.array(z.union([UrlWithoutWildcard, z.object({ url: UrlWithoutWildcard })])).min(1),
});

function purge(body: unknown): string {
  if (!PurgeOfUrls.safeParse(body).success) throw new Refusal(REASONS.purge);
  return 'cache:purgeUrls';
}

const RULE_KINDS = [
  { action: 'cache:updateRules', phase: 'http_request_cache_settings', does: /^set_cache_settings$/ },
  { action: 'rules:updateRedirects', phase: 'http_request_dynamic_redirect', does: /^redirect$/ },
  { action: 'waf:updateRules', phase: 'http_request_firewall_custom', does: /^(?:block|log|skip|\w*challenge)$/ },
];
const RuleBody = z.object({ phase: z.string().optional(), action: z.string().default('') }).catch({ action: '' });

const newRuleset = (body: unknown): string | undefined =>
  RULE_KINDS.find(({ phase }) => phase === RuleBody.parse(body).phase)?.action;

/** A ruleset's id does not show its phase. This names what the body claims; whoever applies it must look that up. */
const oneRule = (body: unknown): string | undefined =>
  RULE_KINDS.find(({ does }) => does.test(RuleBody.parse(body).action))?.action;

const WRITES: [method: string, route: string, action: string | ((body: unknown) => string | undefined)][] = [
  ['POST', '/zones', 'zone:create'],
  ['POST', 'A/r2/buckets', 'r2:createBucket'],
  ['POST', 'A/r2/buckets/{name}/domains/custom', 'r2:setCustomDomain'],
  ['PUT', 'A/r2/buckets/{name}/domains/custom/{name}', 'r2:setCustomDomain'],
  ['POST', 'Z/dns_records', 'dns:createRecord'],
  ['PATCH', 'Z/dns_records/{id}', 'dns:updateRecord'],
  ['PATCH', 'Z/settings/ssl', 'ssl:setMode'],
  ['POST', 'Z/purge_cache', purge],
  ['POST', 'Z/rulesets', newRuleset],
  ['POST', 'Z/rulesets/{id}/rules', oneRule],
  ['PATCH', 'Z/rulesets/{id}/rules/{id}', oneRule],
];

/** The name of the change that a person could approve. Throws for every other write. */
export function actionOf(method: string, segments: string[], body: unknown): string {
  if (method === 'DELETE') throw new Refusal(REASONS.delete);
  const named = WRITES.find(([verb, route]) => verb === method && compileTemplate(expandScope(route))(segments))?.[2];
  const action = typeof named === 'function' ? named(body) : named;
  if (action === undefined) throw new Refusal(REASONS.write);
  return action;
}
