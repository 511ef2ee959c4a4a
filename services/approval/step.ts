import { OpsError, type Phrase } from '#libs/base';
import { FROZEN } from '#libs/changes';
import type { Inspection } from '#libs/sources/kit';
import { isAsShown } from './drift.ts';
import type { Job } from './execution.ts';
import { checked, readerOf, type CheckedStep } from './inspection.ts';
import type { Attempt, Intent, Outcome, PlanStep } from './plan.ts';
import { readBack } from './read-back.ts';
import { takeTurn } from './turn.ts';
import { hindranceTo, openWaiter, type Delay } from './waiting.ts';
import { recordIntent, recordThrottled } from './write-events.ts';

const FRESH_MS = 100;

const NOTES = {
  drifted: {
    en: 'What this step changes is not as the card showed it any more, so it was not sent.',
    ko: '대상의 현재 상태가 카드에 표시된 것과 달라져 보내지 않았습니다.',
  },
  stalled: {
    en: 'opsgate stalled just before this step, so it was not sent.',
    ko: '이 단계 직전에 opsgate가 지연되어 보내지 않았습니다.',
  },
  claimed: { en: 'Another plan has taken this step.', ko: '다른 계획이 이 단계를 처리했습니다.' },
};

/** With no outcome, someone else has taken the step. `intent` is what the outcome replaces. */
interface End {
  outcome?: Outcome;
  intent?: Intent;
}

/** A rate limit turned a call away, and may have said for how long. */
interface Throttled {
  retryAfterMs: number | undefined;
}

const failed = (note: Phrase): End => ({ outcome: { state: 'failed', note } });

/** A step's outcome. Whatever else is at work on the same plan, the first outcome that is stored stands. */
export async function settle(job: Job, stored: Attempt | undefined): Promise<Outcome> {
  const { office, dossier, index, step, run } = job;
  if (stored && stored.state !== 'sending') return stored;
  const { id } = dossier.card;
  const latest = (): Promise<Attempt | undefined> => office.store.attempt(id, index);

  // Whoever stored this intent may have sent the write, so it is never sent again.
  const { outcome, intent } = stored
    ? { intent: stored, outcome: await readBack(readerOf(office, step, run), stored, { latest }, job) }
    : await perform(job);
  const kept = outcome && (await office.store.advance(id, index, intent ? 'sending' : '', outcome, intent?.sentAt));
  return kept ? outcome : settle(job, await latest());
}

async function perform(job: Job): Promise<End> {
  const wait = openWaiter(job);
  for (let backOffMs = job.office.service.timings.approval.firstBackOffMs; ;) {
    let result = await tryOnce(job);
    if ('retryAfterMs' in result) {
      result = { cause: 'quota', waitMs: Math.max(result.retryAfterMs ?? 0, backOffMs) };
      backOffMs *= 2;
    }
    if (!('cause' in result)) return result;
    const reason = await wait(result);
    if (reason) return failed(reason);
  }
}

/** Check, record the intent, send. */
async function tryOnce(job: Job): Promise<End | Delay | Throttled> {
  const { office, dossier, index, lease } = job;
  const { now, timings } = office.service;
  const { id } = dossier.card;
  const ready = await prepare(job).catch((error: unknown): End | Throttled => {
    if (!(error instanceof OpsError)) throw error;
    return error.code === 'rate_limited' ? { retryAfterMs: error.retryAfterMs } : failed(error.phrase);
  });
  if (!('operation' in ready)) return ready;

  const { operation, inspection } = ready;
  await recordIntent(job);
  const { preview, memo } = inspection;
  const intent: Intent = { state: 'sending', sentAt: now(), inspection: { preview, memo } };
  const licence = await office.store.begin(id, index, intent, lease);
  if (licence === 'taken') return {};
  if (licence === 'frozen') return failed(FROZEN);
  if (licence === 'overtaken') return lease.release().then(() => ({ cause: 'plan', waitMs: 0 }));

  // Another replica counts on the send starting at once, when it reads back and finds nothing.
  if (now() - intent.sentAt > timings.approval.settleMs) return { intent, ...failed(NOTES.stalled) };
  const sent = await operation.send(inspection);
  switch (sent.kind) {
    case 'applied':
      return { intent, outcome: { state: 'applied', inspection: intent.inspection, ...sent.receipt } };
    case 'rejected':
      return { intent, ...failed(sent.reason) };
    case 'throttled':
      recordThrottled(job, intent);
      return (await office.store.withdraw(id, index, intent)) ? { retryAfterMs: sent.retryAfterMs } : {};
    case 'unclear':
      return { intent, outcome: await readBack(operation, intent, { unclear: sent.reason }, job) };
  }
}

async function prepare(job: Job): Promise<End | Delay | { operation: CheckedStep; inspection: Inspection }> {
  const { office, dossier, index, step, shown, run, deadline } = job;
  const operation = checked(office, step, run);
  // A plan that is too late has no turn to wait for, and only finds out what is in place.
  const delay = office.service.now() > deadline ? undefined : await takeTurn(job);
  if (delay) return delay;

  const inspection = await reserveAndInspect(operation, dossier.steps.slice(0, index), office.service.now);
  if (inspection.inPlace) return { outcome: { state: 'in_place', response: inspection.inPlace.response } };
  if (!isAsShown(inspection.preview, shown, dossier)) return failed(NOTES.drifted);
  const hindrance = await hindranceTo(job);
  if (hindrance) return failed(hindrance);
  const original = step.undoes ?? step.retries;
  if (original && !(await office.store.claim(original, dossier.card.id))) return failed(NOTES.claimed);
  return { operation, inspection };
}

/** Side by side, which saves a round trip. After a wait for the quota, the state is read again. */
async function reserveAndInspect(operation: CheckedStep, earlier: PlanStep[], now: () => number): Promise<Inspection> {
  const inspected = operation.inspect(earlier).then((inspection) => ({ inspection, at: now() }));
  const [{ inspection, at }] = await Promise.all([inspected, operation.reserve()]);
  return now() - at > FRESH_MS ? operation.inspect(earlier) : inspection;
}
