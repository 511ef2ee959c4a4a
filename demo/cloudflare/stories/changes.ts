// The changes that come before the planted incidents. Making one again moves it to its new time.
import type { Account } from '../account/account.ts';
import { auditAction, type AuditEntry } from '../account/audit-log.ts';
import { createRecord } from '../account/records.ts';
import { createRule, seededRuleId, type RuleDefinition } from '../account/rulesets.ts';
import type { Zone } from '../account/zones.ts';
import { seededId, seededUuid } from '../../synthetic/random.ts';
import { timestamp } from '../../synthetic/time.ts';

type Entry = Omit<AuditEntry, 'id' | 'action'>;

const DEPLOYER = { email: 'deploy@example.com', ip: '203.0.113.200', tokenName: 'wrangler' };
const WEB_TEAM = { email: 'web-team@example.org', ip: '2001:db8:5::17' };
const OPS = { email: 'ops@example.com', ip: '198.51.100.23' };

function log(account: Account, { zone, ...entry }: Entry): void {
  const id = seededUuid('story', entry.method, entry.path);
  const others = account.auditLog.filter((each) => each.id !== id);
  const logged = {
    ...structuredClone(entry),
    id,
    action: auditAction(entry.method),
    zone: zone && { id: zone.id, name: zone.name },
  };
  account.auditLog = [logged, ...others].sort((left, right) => right.time - left.time);
}

export function deployWorker(account: Account, name: string, message: string, time: number): void {
  const worker = account.workers.find((each) => each.name === name);
  if (worker === undefined) throw new Error(`The demo account has no Worker ${name}.`);
  const request = {
    strategy: 'percentage',
    annotations: { 'workers/message': message, 'workers/triggered_by': 'upload' },
    versions: [{ version_id: seededUuid('version', name, message), percentage: 100 }],
  };
  const id = seededUuid('deployment', name, message);
  const after = { id, created_on: timestamp(time), source: 'wrangler', author_email: DEPLOYER.email, ...request };
  worker.deployments = [after, ...worker.deployments.filter((each) => each.id !== id)];
  const path = `/accounts/${account.id}/workers/scripts/${name}/deployments`;
  const resource = { product: 'workers', resourceType: 'deployment', resourceId: id };
  log(account, { ...resource, time, actor: DEPLOYER, method: 'POST', path, request, after });
}

/** Adds a rule to the zone's cache rules. A rule that is already there keeps any edit that a user made to it. */
export function addCacheRule(account: Account, zone: Zone, request: RuleDefinition, time: number): void {
  const ruleset = zone.rulesets.find(({ phase }) => phase === 'http_request_cache_settings');
  if (ruleset === undefined) throw new Error(`${zone.name} has no cache rules.`);
  const rule = createRule(seededRuleId(zone, request.description ?? ''), timestamp(time), request);
  const before = {
    ...ruleset,
    version: '1',
    last_updated: zone.createdOn,
    rules: ruleset.rules.filter(({ id }) => id !== rule.id),
  };
  const after = { ...before, version: '2', last_updated: rule.last_updated, rules: [...before.rules, rule] };
  if (Number(ruleset.version) <= 2) Object.assign(ruleset, after);
  const resource = { product: 'rulesets', resourceType: 'ruleset', resourceId: ruleset.id, zone };
  const path = `/zones/${zone.id}/rulesets/${ruleset.id}/rules`;
  log(account, { ...resource, time, actor: WEB_TEAM, method: 'POST', path, request, before, after });
}

/** Records that the zone's own name had one more address for a while. */
export function tryAddress(account: Account, zone: Zone, address: string, added: number, removed: number): void {
  const id = seededId(zone.id, 'record', address);
  const record = createRecord(id, timestamp(added), [zone.name, 'A', address, { proxied: true }]);
  const request = { type: 'A', name: zone.name, content: address, proxied: true };
  const resource = { product: 'dns', resourceType: 'dns_record', resourceId: id, zone, actor: OPS };
  const path = `/zones/${zone.id}/dns_records`;
  log(account, { ...resource, time: added, method: 'POST', path, request, after: record });
  log(account, { ...resource, time: removed, method: 'DELETE', path: `${path}/${id}`, before: record });
}
