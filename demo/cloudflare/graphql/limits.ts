// The limits that Cloudflare puts on an analytics query by plan, with its own error messages.
import type { Account } from '../account/account.ts';
import type { Plan, Zone } from '../account/zones.ts';
import type { Window } from '../analytics/timeline.ts';
import type { ApiCall } from '../http/route.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../synthetic/time.ts';
import type { Dataset } from './dataset.ts';
import { queryError } from './document.ts';

/** A dataset's limits, as GraphQL's `settings` node shows them. Durations are in seconds. */
export interface Limits {
  enabled: boolean;
  maxDuration: number;
  notOlderThan: number;
  maxPageSize: number;
  maxNumberOfFields: number;
  availableFields: string[];
}

/** The most datasets that one request may read, counted once for each zone. Cloudflare's own limit is unpublished. */
const MAX_NODES = 50;
const nodesRead = new WeakMap<ApiCall, number>();

const UNITS = { w: 7 * DAY, d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 };

/** Formats a duration as Cloudflare's error messages do, such as `1w2d`. */
function duration(ms: number): string {
  let rest = ms;
  let text = '';
  for (const [unit, size] of Object.entries(UNITS)) {
    if (rest >= size) text += `${Math.floor(rest / size)}${unit}`;
    rest %= size;
  }
  return text;
}

function isWithheld(field: string, plan: Plan): boolean {
  if (['botScore', 'ja3Hash', 'ja4'].includes(field)) return plan !== 'enterprise';
  return plan === 'free' && /^(?:clientAsn|clientASNDescription|edgeTimeToFirstByteMs)/.test(field);
}

function ownerPlan(owner: Zone | Account): Plan {
  return 'plan' in owner ? owner.plan : 'enterprise';
}

export function datasetLimits(dataset: Dataset, owner: Zone | Account): Limits {
  const plan = ownerPlan(owner);
  const dimensions = Object.keys(dataset.dimensions).filter((name) => !isWithheld(name, plan));
  return {
    enabled: dataset.maxDays[plan] > 0 && !('plan' in owner && owner.analyticsDenied),
    maxDuration: (dataset.maxDays[plan] * DAY) / SECOND,
    notOlderThan: (dataset.retentionDays * DAY) / SECOND,
    maxPageSize: 10_000,
    maxNumberOfFields: 30,
    availableFields: [
      ...(dataset.shape === 'counted' ? ['count'] : []),
      ...dimensions.map((name) => (dataset.shape === 'events' ? name : `dimensions_${name}`)),
      ...Object.entries(dataset.metrics).flatMap(([kind, fields]) =>
        Object.keys(fields).flatMap((name) => (isWithheld(name, plan) ? [] : `${kind}_${name}`)),
      ),
    ],
  };
}

export function countNode(call: ApiCall): void {
  const nodes = (nodesRead.get(call) ?? 0) + 1;
  nodesRead.set(call, nodes);
  if (nodes > MAX_NODES)
    throw queryError('In combination, your request queries too many nodes, zones and accounts', 'quota');
}

interface DatasetQuery {
  window: Window;
  limit: number;
  selected: string[];
  filtered: string[];
}

export function enforceLimits(dataset: Dataset, owner: Zone | Account, query: DatasetQuery, now: number): void {
  const { enabled, maxDuration, notOlderThan, maxPageSize, maxNumberOfFields } = datasetLimits(dataset, owner);
  const kind = 'plan' in owner ? 'zone' : 'account';
  if (!enabled) throw queryError(`${kind} '${owner.id}' does not have access to the path`, 'authz');

  const withheld = [...query.selected, ...query.filtered].find((field) => isWithheld(field, ownerPlan(owner)));
  if (withheld !== undefined) {
    throw queryError(`${kind} '${owner.id}' does not have access to the field '${withheld.toLowerCase()}'`, 'authz');
  }
  if (query.limit < 1 || query.limit > maxPageSize) {
    throw queryError(`limit must be positive number and not greater than ${maxPageSize}`);
  }
  if (query.selected.length > maxNumberOfFields) {
    throw queryError(`number of fields can't be more than ${maxNumberOfFields}`);
  }

  const { since, until } = query.window;
  if (since < now - notOlderThan * SECOND) throw queryError(`cannot request data older than ${notOlderThan}s`, 'quota');
  const span = (until === Infinity ? now : until) - since;
  if (span > maxDuration * SECOND) {
    const widest = `cannot request a time range wider than ${duration(maxDuration * SECOND)}`;
    throw queryError(`${kind} "${owner.id}" ${widest}, but your query time range spans ${duration(span)}`, 'quota');
  }
}
