import { stringify } from 'safe-stable-stringify';
import { APPLY_WITHIN_MS, FROZEN, objectionTo } from '#libs/approvals';
import { OpsError } from '#libs/errors';
import type { Phrase } from '#libs/language';
import { Preview, type CardStep } from '#libs/messages';
import type { Inspection, Run } from '#libs/source';
import type { Trail } from '#libs/trail';
import { checked, gateFor, readerOf, type CheckedStep } from './inspection.ts';
import type { Office } from './office.ts';
import { isDone, type Attempt, type Dossier, type Outcome, type PlanStep } from './plan.ts';
import { readBack, SETTLE_MS } from './read-back.ts';
import { report } from './report.ts';

const PROGRESS_EVERY_MS = 1_500;
const FRESH_MS = 100;

const NOTES = {
  drifted: {
    en: 'What this step changes is not as the card showed it any more, so it was not sent.',
    ko: '대상의 현재 상태가 카드에 표시된 것과 달라져 보내지 않았습니다.',
  },
  late: { en: 'Too much time has passed since the approval.', ko: '승인 후 시간이 너무 많이 지났습니다.' },
  stalled: {
    en: 'opsgate stalled just before this step, so it was not sent.',
    ko: '이 단계 직전에 opsgate가 지연되어 보내지 않았습니다.',
  },
  claimed: { en: 'Another plan has taken this step.', ko: '다른 계획이 이 단계를 처리했습니다.' },
};

interface Job {
  office: Office;
  dossier: Dossier;
  index: number;
  step: PlanStep;
  shown: CardStep;
  run: Run;
  trail: Trail;
}

/** Takes an approved plan to its end, from wherever it stands. Stops at the first step that did not take effect. */
export async function apply(office: Office, dossier: Dossier, stopping: AbortSignal): Promise<void> {
  const { request, card, steps, attempts, verdict } = dossier;
  const approver = verdict?.decision?.decider.id;
  const gate = gateFor(request);
  const trail = office.service.trail(request);
  let reportedAt = 0;

  try {
    for (const [index, step] of steps.entries()) {
      const shown = card.steps[index];
      if (!shown) throw new Error('A plan has a step that its card lacks');
      if (Date.now() - reportedAt > PROGRESS_EVERY_MS) {
        await report(office, dossier);
        reportedAt = Date.now();
      }
      stopping.throwIfAborted();
      const outcome = await settle({ office, dossier, index, step, shown, run: gate.run, trail }, attempts[index]);
      attempts[index] = outcome;
      const note = 'note' in outcome ? outcome.note?.en : undefined;
      trail.add(
        'write',
        { ...describe(card.id, index, step, shown), approver, state: outcome.state, note },
        `${card.id}:${index}`,
      );
      if (isDone(outcome)) continue;
      const original = step.undoes ?? step.retries;
      if (original) await office.store.release(original, card.id);
      break;
    }
  } finally {
    for (const call of gate.evidence().calls) trail.add('call', call);
    await trail.flush();
  }
  await report(office, dossier);
}

/** A step's outcome. Whatever else is at work on the same plan, the first outcome that is stored stands. */
async function settle(job: Job, stored: Attempt | undefined): Promise<Outcome> {
  const { office, dossier, index, step, run } = job;
  if (stored && stored.state !== 'sending') return stored;
  const latest = (): Promise<Attempt | undefined> => office.store.attempt(dossier.card.id, index);

  // Whoever stored this intent may have sent the write, so it is never sent again.
  const { from, outcome } = stored
    ? ({ from: 'sending', outcome: await readBack(readerOf(office, step, run), stored, { latest }) } as const)
    : await perform(job);
  const kept = outcome && (await office.store.advance(dossier.card.id, index, from, outcome)) === 'stored';
  return kept ? outcome : settle(job, await latest());
}

/** Check, record the intent, send once. With no outcome, someone else has taken the step. */
async function perform(job: Job): Promise<{ from: 'sending' | ''; outcome?: Outcome }> {
  const { office, dossier, index, step, shown, trail } = job;
  const { id } = dossier.card;
  const ready = await prepare(job).catch((error: unknown): Outcome => {
    if (error instanceof OpsError) return failed(error.phrase);
    throw error;
  });
  if ('state' in ready) return { from: '', outcome: ready };

  const { operation, inspection } = ready;
  trail.add(
    'intent',
    { ...describe(id, index, step, shown), approver: dossier.verdict?.decision?.decider.id },
    `${id}:${index}`,
  );
  await trail.flush();
  const intent = {
    state: 'sending',
    sentAt: Date.now(),
    inspection: { preview: inspection.preview, memo: inspection.memo },
  } as const;
  const licence = await office.store.advance(id, index, '', intent);
  if (licence !== 'stored') return { from: '', outcome: licence === 'frozen' ? failed(FROZEN) : undefined };

  // Another replica counts on the send starting at once, when it reads back and finds nothing.
  if (Date.now() - intent.sentAt > SETTLE_MS) return { from: 'sending', outcome: failed(NOTES.stalled) };
  const sent = await operation.send(inspection);
  if (sent.kind === 'applied')
    return { from: 'sending', outcome: { state: 'applied', inspection: intent.inspection, ...sent.receipt } };
  if (sent.kind === 'rejected') return { from: 'sending', outcome: failed(sent.reason) };
  return { from: 'sending', outcome: await readBack(operation, intent, { unclear: sent.reason }) };
}

/** An outcome when the step is not to be sent. */
async function prepare({
  office,
  dossier,
  index,
  step,
  shown,
  run,
}: Job): Promise<Outcome | { operation: CheckedStep; inspection: Inspection }> {
  const { card, steps, verdict } = dossier;
  if (!verdict?.decision) throw new Error('A plan is applied only on a decision');
  const objection = objectionTo(verdict.decision, card, office.service.policy);
  if (objection) return failed(objection);

  const operation = checked(office, step, run);
  const inspection = await reserveAndInspect(operation, steps.slice(0, index));
  if (inspection.inPlace) return { state: 'in_place', response: inspection.inPlace.response };
  if (shown.state === 'in_place' || stringify(inspection.preview) !== stringify(Preview.parse(shown)))
    return failed(NOTES.drifted);
  if (Date.now() - Date.parse(verdict.at) > APPLY_WITHIN_MS) return failed(NOTES.late);
  const original = step.undoes ?? step.retries;
  if (original && !(await office.store.claim(original, card.id))) return failed(NOTES.claimed);
  return { operation, inspection };
}

/** Side by side, which saves a round trip. After a wait for the quota, the state is read again. */
async function reserveAndInspect(operation: CheckedStep, earlier: PlanStep[]): Promise<Inspection> {
  const inspected = operation.inspect(earlier).then((inspection) => ({ inspection, at: Date.now() }));
  const [{ inspection, at }] = await Promise.all([inspected, operation.reserve()]);
  return Date.now() - at > FRESH_MS ? operation.inspect(earlier) : inspection;
}

const failed = (note: Phrase): Outcome => ({ state: 'failed', note });

function describe(
  planId: string,
  index: number,
  { source, instance, action, undoes }: PlanStep,
  { zone, before, after }: CardStep,
): object {
  return { planId, step: index + 1, source, instance, action, zone, undoes, diff: { before, after } };
}
