// What a timed change's timer does. It learns the outcomes of the change's steps, lifts the change when its time is up,
// and tries again, less and less often, until the change is gone. Any replica may run it at any moment.
import { OpsError } from '#libs/base';
import type { Timings } from '#libs/runtime';
import type { ApplyingDeps } from '../applying/execution.ts';
import { isBeingSent, liftAt, liftingId, type TimedChange } from '../timed/change.ts';
import { lift, takeLease, type LiftResult } from './lift.ts';
import { withPermanence } from '../timed/steps.ts';
import type { ReadChange } from '../timed/store.ts';

/** People are told after this many tries have failed. */
export const FAILURES_UNTOLD = 3;
/** A change that could not be lifted leaves the active list this long after people were told. */
export const GIVE_UP_MS = 7 * 86_400_000;

const BUSY = {
  en: 'Another change to the same thing is still under way.',
  ko: '같은 대상에 대한 다른 변경이 아직 진행 중입니다.',
};

type TimerDeps = Omit<ApplyingDeps, 'report'>;

export async function onChangeDue(deps: TimerDeps, id: string, stopping: AbortSignal): Promise<unknown> {
  const { timed, now, timings } = deps;
  try {
    const read = await timed.read(id);
    return await (read ? advance(deps, read, stopping) : timed.forget(id));
  } catch (error) {
    if (stopping.aborted) return undefined;
    // The record is kept for a while, in case its secret is put back.
    if (error instanceof OpsError && error.code === 'timed_unreadable')
      await Promise.all([timed.expire(id), timed.timers.reschedule(id, now() + timings.approval.liftRetryMaxMs)]);
    throw error;
  }
}

async function advance(deps: TimerDeps, read: ReadChange, stopping: AbortSignal): Promise<unknown> {
  const { timed, store, now } = deps;
  const change = withPermanence(read.change, now());
  if (change.end) return timed.save(change, read);
  const isBegun = (await store.attempt(liftingId(change), 0)) !== undefined;
  if (!isBegun && ((await timed.idNamed(change.name)) ?? change.id) !== change.id)
    return timed.save({ ...change, end: { how: 'replaced', at: now() } }, read);
  if (!isBegun && now() < liftAt(change)) return isBeingSent(change) || timed.save(change, read);

  const lease = await takeLease(deps, change, stopping);
  if (!lease) return change.trouble ?? timed.save(inTrouble(change, { reason: BUSY, isForeign: false }, now()), read);
  try {
    // Whoever had the lease may have extended, undone or lifted the change. If so, the timer starts over.
    const current = await timed.read(change.id);
    if (!current?.sealed.equals(read.sealed) || isBeingSent(change)) return undefined;
    const result = await lift(deps, change, lease, stopping);
    return await timed.save(afterTry(change, result, now(), deps.timings.approval), read);
  } finally {
    await lease.release();
  }
}

function afterTry(change: TimedChange, result: LiftResult, now: number, timings: Timings['approval']): TimedChange {
  if (result.kind !== 'failed') return { ...change, end: { how: result.kind, at: now } };
  const { liftRetryMs, liftRetryMaxMs } = timings;
  const failures = (change.retry?.failures ?? 0) + 1;
  const backOffMs = result.isForeign ? liftRetryMaxMs : Math.min(liftRetryMs * 2 ** (failures - 1), liftRetryMaxMs);
  const retry = { failures, at: now + Math.max(backOffMs, result.retryAfterMs ?? 0) };
  const failed = { ...change, tries: change.tries + 1, retry };
  if (change.trouble && now - change.trouble.since > GIVE_UP_MS)
    return { ...failed, end: { how: 'abandoned', at: now } };
  // People are also told at once if the next try is far off.
  const isTrouble = result.isForeign || failures >= FAILURES_UNTOLD || retry.at - now > timings.liftWaitMs;
  return isTrouble || change.trouble ? inTrouble(failed, result, now) : failed;
}

function inTrouble(
  change: TimedChange,
  { reason, isForeign }: Omit<NonNullable<TimedChange['trouble']>, 'since'>,
  now: number,
): TimedChange {
  return { ...change, trouble: { reason, isForeign, since: change.trouble?.since ?? now } };
}
