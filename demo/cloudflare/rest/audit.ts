import { z } from 'zod';
import type { Account } from '../account/account.ts';
import { auditAction, type AuditEntry, type Change } from '../account/audit-log.ts';
import { tokenId } from '../account/tokens.ts';
import { cursorPage, equals, filtered, page, type Filters } from '../http/listing.ts';
import { parseInput, success, type Reply } from '../http/reply.ts';
import { accountRoute, type ApiCall, type Route } from '../http/route.ts';
import { seededId, seededUuid } from '../../synthetic/random.ts';

const MAX_ENTRIES = 5000;
const PAGES = { min: 1, max: 1000, usual: 100 };
/** The date on which version 2 of the audit log begins. Older entries appear only in version 1. */
const V2_BEGINS = Date.UTC(2026, 1, 8);

const Moment = z.union([z.iso.datetime({ offset: true }), z.iso.date()]).transform(Date.parse);
const Period = z.object({ since: Moment, before: Moment });

const actorContext = ({ actor }: AuditEntry): string => (actor.tokenName ? 'api_token' : 'dash');
const actorTokenId = ({ actor }: AuditEntry): string | undefined => actor.tokenName && tokenId(actor.tokenName);
const resourceScope = ({ zone }: AuditEntry): string => (zone ? 'zones' : 'accounts');

/** Adds to each filter its opposite, such as `zone_id.not`. */
function withNegations(filters: Filters<AuditEntry>): Filters<AuditEntry> {
  const all = { ...filters };
  for (const [name, test] of Object.entries(filters)) all[`${name}.not`] = (entry, value) => !test(entry, value);
  return all;
}

const by = equals<AuditEntry>;
const COMMON = { id: by(({ id }) => id) };
const V1_FILTERS = {
  ...COMMON,
  'action.type': by(({ action }) => action),
  'actor.email': by(({ actor }) => actor.email),
  'actor.ip': by(({ actor }) => actor.ip),
  'zone.name': by(({ zone }) => zone?.name),
};
const V2_FILTERS = withNegations({
  ...COMMON,
  action_type: V1_FILTERS['action.type'],
  actor_email: V1_FILTERS['actor.email'],
  actor_ip_address: V1_FILTERS['actor.ip'],
  actor_context: by(actorContext),
  actor_token_id: by(actorTokenId),
  actor_token_name: by(({ actor }) => actor.tokenName),
  zone_name: V1_FILTERS['zone.name'],
  zone_id: by(({ zone }) => zone?.id),
  raw_method: by(({ method }) => method),
  resource_id: by(({ resourceId }) => resourceId),
  resource_product: by(({ product }) => product),
  resource_type: by(({ resourceType }) => resourceType),
  resource_scope: by(resourceScope),
});

/** Adds a write to the account's audit log. Every route that changes the account calls this. */
export function logChange({ account, token, method, path, body, now }: ApiCall, { zone, ...change }: Change): void {
  account.auditLog.unshift({
    ...structuredClone(change),
    zone: zone && { id: zone.id, name: zone.name },
    id: seededUuid(account.nextId()),
    time: now,
    action: auditAction(method),
    actor: { email: 'automation@example.com', ip: '192.0.2.250', tokenName: token.name },
    method,
    path,
    request: structuredClone(body),
  });
  account.auditLog.splice(MAX_ENTRIES);
}

function select(
  { account, query, now }: ApiCall,
  period: z.ZodType<Partial<z.infer<typeof Period>>>,
  filters: Filters<AuditEntry>,
): AuditEntry[] {
  const { since = -Infinity, before = Infinity } = parseInput(period, query, 1001);
  const arrived = account.auditLog.filter(({ time }) => time <= now - account.auditLagMs);
  const entries = filtered(arrived, query, filters).filter(({ time }) => time >= since && time < before);
  return query.direction === 'asc' ? entries.reverse() : entries;
}

function showV1(entry: AuditEntry, account: Account): object {
  const { actor, zone } = entry;
  const text = (value: unknown): string => (value === undefined ? '' : JSON.stringify(value));
  return {
    id: entry.id,
    action: { result: true, type: entry.action },
    actor: { id: seededId(actor.email), email: actor.email, ip: actor.ip, type: 'user' },
    interface: actor.tokenName ? 'API' : 'UI',
    metadata: { zone_name: zone?.name, zone_tag: zone?.id },
    oldValue: text(entry.before),
    newValue: text(entry.after),
    owner: { id: account.id },
    resource: { id: entry.resourceId, type: entry.resourceType },
    when: new Date(entry.time).toISOString(),
  };
}

function showV2(entry: AuditEntry, account: Account): object {
  const { action, actor, resourceType, zone } = entry;
  return {
    id: entry.id,
    account: { id: account.id, name: account.name },
    action: {
      type: action,
      description: `${action} ${resourceType.replaceAll('_', ' ')}`,
      result: 'success',
      time: new Date(entry.time).toISOString(),
    },
    actor: {
      id: seededId(actor.email),
      type: 'user',
      context: actorContext(entry),
      email: actor.email,
      ip_address: actor.ip,
      token_id: actorTokenId(entry),
      token_name: actor.tokenName,
    },
    raw: { cf_ray_id: seededId(entry.id).slice(16), method: entry.method, status_code: 200, uri: entry.path },
    resource: {
      id: entry.resourceId,
      product: entry.product,
      type: resourceType,
      scope: resourceScope(entry),
      request: entry.request,
      response: entry.after,
    },
    zone,
  };
}

function listV2(call: ApiCall): Reply {
  const entries = select(call, Period, V2_FILTERS).filter(({ time }) => time >= V2_BEGINS);
  const { shown, cursor } = cursorPage(entries, call.query, { ...PAGES, parameter: 'limit' }, ({ id }) => id);
  const rows = shown.map((entry) => showV2(entry, call.account));
  return success(rows, { count: rows.length, cursor, cursors: { after: cursor } });
}

export const auditRoutes: Route[] = [
  accountRoute('GET', '/audit_logs', 'account:read', (call) =>
    page(select(call, Period.partial(), V1_FILTERS), call.query, PAGES, (entry) => showV1(entry, call.account)),
  ),
  accountRoute('GET', '/logs/audit', 'account:read', listV2),
];
