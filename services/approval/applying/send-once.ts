// Sends one write at most once. An intent to send it is stored, and only then is it sent. A replica that finds an intent
// with no outcome never sends the write again. It reads the source instead, to learn whether the write took effect.
import type { Phrase } from '#libs/base';
import { FROZEN } from '#libs/changes';
import type { Inspection, Operation } from '#libs/sources/kit';
import { readBackOperation } from '../checked-step.ts';
import type { Attempt, WriteIntent, StepOutcome } from '../plan.ts';
import type { TimedIntent } from '../timed/steps.ts';
import { recordIntent, recordThrottled } from './audit-events.ts';
import type { ApplyingDeps, SendJob } from './execution.ts';
import { addToHistory } from './history.ts';
import { readBack } from './read-back.ts';
import { STOPPED, type Delay } from './waiting.ts';

const STALLED = {
  en: 'opsgate stalled just before this step, so it was not sent.',
  ko: '이 단계 직전에 opsgate가 지연되어 보내지 않았습니다.',
};

export type SendingDeps = Pick<ApplyingDeps, 'store' | 'writers' | 'history' | 'log' | 'now' | 'timings'>;

/** `outcome` is absent when another replica took the step. `intent` is the stored attempt that the outcome replaces. */
export interface StepEnd {
  outcome?: StepOutcome;
  intent?: WriteIntent;
}

/** A rate limit refused a call. `retryAfterMs` is how long to wait, if the limit said so. */
export interface Throttled {
  retryAfterMs: number | undefined;
}

export const failed = (note: Phrase): StepEnd => ({ outcome: { state: 'failed', note } });

/**
 * Brings a write to its outcome. `send` is called only while nothing is stored about the write. If several replicas work
 * on it, they all return the first outcome that was stored.
 */
export async function settle(
  deps: SendingDeps,
  job: SendJob,
  stored: Attempt | undefined,
  send: () => Promise<StepEnd>,
): Promise<StepOutcome> {
  const { plan, index, step, run } = job;
  if (stored && stored.state !== 'sending') return stored;
  const { id } = plan.card;
  const latest = (): Promise<Attempt | undefined> => deps.store.attempt(id, index);

  // The replica that stored this intent may have sent the write, so the write is never sent again.
  const { outcome, intent } = stored
    ? {
        intent: stored,
        outcome: await readBack(deps, readBackOperation(deps.writers, step, run), stored, { latest }, job),
      }
    : await send();
  const kept = outcome && (await deps.store.advance(id, index, intent ? 'sending' : '', outcome, intent?.sentAt));
  if (!kept) return settle(deps, job, await latest(), send);
  if (intent) await addToHistory(deps, job, intent, outcome);
  return outcome;
}

/** Records the intent to send a write that has just been inspected under its lease, and sends it. */
export async function sendOnce(
  deps: SendingDeps,
  job: SendJob,
  operation: Pick<Operation, 'send' | 'readBack'>,
  inspection: Inspection,
  withIntent?: (sentAt: number) => TimedIntent | undefined,
): Promise<StepEnd | Delay | Throttled> {
  const { plan, index, lease } = job;
  const { now, timings } = deps;
  const { id } = plan.card;
  await recordIntent(job);
  const { preview, memo } = inspection;
  const sentAt = now();
  const { timed, alongside } = withIntent?.(sentAt) ?? {};
  const intent: WriteIntent = { state: 'sending', sentAt, inspection: { preview, memo, timed } };
  const begun = await deps.store.begin(id, index, intent, lease, { alongside, despiteFreeze: job.isLifting });
  if (begun === 'taken') return {};
  if (begun === 'frozen') return failed(FROZEN);
  if (begun === 'stopped') return failed(STOPPED);
  if (begun === 'overtaken') return lease.release().then(() => ({ cause: 'plan', waitMs: 0 }));

  // A replica that reads back assumes that the send began at `sentAt`. After a stall it could report the step as
  // not applied, so the write must not go out late.
  if (now() - intent.sentAt > timings.approval.settleMs) return { intent, ...failed(STALLED) };
  const sent = await operation.send(inspection);
  switch (sent.kind) {
    case 'applied':
      return { intent, outcome: { state: 'applied', inspection: intent.inspection, ...sent.receipt } };
    case 'rejected':
      return { intent, ...failed(sent.reason) };
    case 'throttled':
      recordThrottled(job, now() - intent.sentAt);
      return (await deps.store.withdraw(id, index, intent)) ? { retryAfterMs: sent.retryAfterMs } : {};
    case 'unclear':
      return { intent, outcome: await readBack(deps, operation, intent, { unclear: sent.reason }, job) };
  }
}
