// Decides whether one more watch fits in the share of each API quota that watches have. The sources' rate limiters hold
// watches to that share whatever is decided here. This only keeps them from waiting for it.
import { hash } from 'node:crypto';
import { refusal, type OpsError } from '#libs/base';
import { formatCount, type Reply, type Spending, type Watch } from '#libs/messages';
import { MINUTE_MS } from './judging/time.ts';
import type { Load } from './record.ts';
import { gapsOf } from './schedule.ts';

export const MAX_WATCHES = 2_000;

/** The window of the quotas. */
const WINDOW_MS = 5 * MINUTE_MS;
/** A watch that runs at least this often would fall behind if it waited for the quota. */
const PROMPT_MS = 15 * MINUTE_MS;
/** The part of the share that may be promised. The rest is for trials, first looks and calls that are not full. */
const USABLE = 0.85;

export function loadOf(watch: Watch, perRun: Spending, now: number): Load {
  const { read, rule, schedule, timezone } = watch;
  const gaps = gapsOf(schedule, now);
  const isPrompt = rule.kind === 'threshold' || rule.kind === 'anomaly' || gaps.shortestMs <= PROMPT_MS;
  const shape = rule.kind === 'threshold' ? [rule.perMs, rule.forMs] : rule.kind;
  const likeness = hash('sha256', JSON.stringify([read, shape, schedule, timezone])).slice(0, 16);
  return { likeness, pace: isPrompt ? 'prompt' : 'unhurried', ...gaps, perRun };
}

export function costOf({ evidence }: Reply): Spending {
  return sum(evidence.calls.map(({ cost = {} }) => cost));
}

/** What a watch is taken to cost until a read has shown it. One of the whole fleet is taken to need the whole share. */
export function guessCost({ read }: Watch, share: Spending): Spending {
  const scope = 'code' in read ? undefined : read.form?.scope;
  return Object.fromEntries(
    Object.entries(share).map(([name, all]) => [name, Array.isArray(scope) ? scope.length : all]),
  );
}

/** One run can cost more than usual, as when it lists the zones again. So the lesser of two runs is what counts. */
export function usualCost(latest: Spending, before: Spending = latest): Spending {
  return Object.fromEntries(Object.entries(latest).map(([name, calls]) => [name, Math.min(calls, before[name] ?? 0)]));
}

/** The calls in one window that are promised to prompt watches. Any of them can fall due in the same window. */
export function reservedBy(loads: Iterable<Load>): Spending {
  const prompt = distinct(loads).filter(({ pace }) => pace === 'prompt');
  return sum(prompt.map(({ perRun, shortestMs }) => times(perRun, Math.ceil(WINDOW_MS / shortestMs) / USABLE)));
}

/** Throws unless the watch fits beside the others. `share` is the calls in one window that watches may make. */
export function requireRoom(load: Load, others: Load[], share: Spending): void {
  if (others.length >= MAX_WATCHES) {
    throw refusal('watch_limit', {
      en: `There are already ${formatCount(MAX_WATCHES)} watches, which is the limit. Remove one first.`,
      ko: `감시가 이미 한도인 ${formatCount(MAX_WATCHES)}개입니다. 먼저 하나를 삭제해 주세요.`,
    });
  }
  const [before, after] = [needOf(others), needOf([...others, load])];
  for (const [name, limit] of Object.entries(share)) {
    const [used, needed] = [before[name] ?? 0, after[name] ?? 0];
    if (needed > limit && needed > used) throw noRoom(name, needed - used, used, limit);
  }
}

/** Unhurried watches count by their mean, since those that are due together take turns. */
function needOf(loads: Load[]): Spending {
  const unhurried = distinct(loads).filter(({ pace }) => pace === 'unhurried');
  return sum([reservedBy(loads), ...unhurried.map(({ perRun, meanMs }) => times(perRun, WINDOW_MS / meanMs / USABLE))]);
}

function noRoom(quota: string, needed: number, used: number, limit: number): OpsError {
  const [own, left] = [Math.ceil(needed), Math.max(0, Math.floor(limit - used))].map(formatCount);
  return refusal('watch_no_room', {
    en: `This watch does not fit in the ${quota} quota. In five minutes it needs ${own} of the ${formatCount(limit)} calls that watches may make, and ${left} are left. Run it less often, narrow it, or remove another watch.`,
    ko: `이 감시는 ${quota} 호출 한도에 들어가지 않습니다. 감시가 5분 동안 쓸 수 있는 ${formatCount(limit)}회 중 ${own}회가 필요하지만 ${left}회만 남았습니다. 주기를 늘리거나, 범위를 좁히거나, 다른 감시를 삭제해 주세요.`,
  });
}

const distinct = (loads: Iterable<Load>): Load[] => [
  ...new Map([...loads].map((load) => [load.likeness, load])).values(),
];

const times = (calls: Spending, factor: number): Spending =>
  Object.fromEntries(Object.entries(calls).map(([name, count]) => [name, count * factor]));

function sum(all: Spending[]): Spending {
  const total: Spending = {};
  for (const [name, calls] of all.flatMap((each) => Object.entries(each))) total[name] = (total[name] ?? 0) + calls;
  return total;
}
