// What applying a step does about time limits: a check just before the write, the record that is stored with the
// intent, and what follows the outcome.
import { isDeepStrictEqual } from 'node:util';
import type { Phrase } from '#libs/base';
import { isAlone, NOT_ALONE } from '#libs/changes';
import type { Config } from '#libs/config';
import type { CardStep } from '#libs/messages';
import { isDone, type Inspected, type PlanStep, type StepOutcome, type StoredPlan } from '../plan.ts';
import type { PlanStore, Script } from '../storage/store.ts';
import { changeIdOf, endOf, isOver, latestTerm, liftingId, startOf, type Term, type TimedChange } from './change.ts';
import { endAskedBy, ENDED } from './limits.ts';
import type { TimedStore } from './store.ts';
import { timedOfUndo, type TimedInspection } from './writer.ts';

interface TimedJob {
  plan: StoredPlan;
  index: number;
  step: PlanStep;
  shown: CardStep;
  approval: { decider: Term['approver'] };
}

/** What a timed step adds to its intent. `alongside` saves its timed change in the same script. */
export interface TimedIntent {
  timed: Inspected['timed'];
  alongside: Script;
}

/**
 * Whether the step extends a change to the state that its card showed. What it starts from may differ from the card,
 * since another card for the same thing may have been approved first. The inspection has found that to be opsgate's own.
 */
export function extendsAsShown({ timing, preview }: TimedInspection, shown: CardStep): boolean {
  return timing?.extended !== undefined && shown.state !== 'in_place' && isDeepStrictEqual(preview.after, shown.after);
}

/** Returns the reason why the step's approval does not cover the time that it would now stand for, if there is one. */
export function whyNotThatLong(
  { policy, now }: { policy: Config; now: () => number },
  { plan, step, shown, approval }: TimedJob,
  { timing }: TimedInspection,
): Phrase | undefined {
  const change = timing?.extended?.change;
  if (!change) return shown.extends && ENDED;
  return isAlone(approval.decider, plan.card, policy) && outlasts(change, step, policy, now()) ? NOT_ALONE : undefined;
}

/**
 * Checks an approval by one person against the changes that have begun or grown since the card was asked for. The
 * check before the write would find the same, but refusing the decision leaves the card open for a second person.
 */
export async function whyNotAloneNow(
  { timed, policy, now }: { timed: TimedStore; policy: Config; now: () => number },
  { card, steps, request }: StoredPlan,
  { decider }: TimedJob['approval'],
): Promise<Phrase | undefined> {
  if (!isAlone(decider, card, policy)) return undefined;
  for (const step of steps) {
    const change = step.holds === undefined ? undefined : (await timed.readNamed(step.holds))?.change;
    const isNews = change && latestTerm(change).sentAt >= Date.parse(request.asOf);
    if (isNews && outlasts(change, step, policy, now())) return NOT_ALONE;
  }
  return undefined;
}

/** Whether the step would make the change stand for longer than one person may approve. */
function outlasts(change: TimedChange, step: PlanStep, { approval }: Config, now: number): boolean {
  return Math.max(endOf(change), endAskedBy(step, now) ?? Infinity) - startOf(change) > approval.aloneUpTo;
}

export function timedIntent(
  store: TimedStore,
  { plan: { card, request, round }, index, step, approval }: TimedJob,
  { preview, memo, timing }: TimedInspection,
  sentAt: number,
): TimedIntent | undefined {
  if (!timing) return undefined;
  const { name, extended, isRenewal } = timing;
  const id = { planId: card.id, index };
  const asked = endAskedBy(step, sentAt);
  const endsAt =
    asked === null ? undefined : new Date(Math.max(asked, extended ? endOf(extended.change) : 0)).toISOString();
  const timed = { id: extended?.change.id ?? changeIdOf(id), isRenewal, endsAt };
  const term: Term = {
    id,
    retries: step.retries,
    request,
    round,
    card: { requester: card.requester, person: card.person, mayBeAlone: card.mayBeAlone ?? false },
    approver: approval.decider,
    step,
    inspection: { preview, memo, timed },
    sentAt,
    endsAt: asked,
  };
  const change: TimedChange = extended
    ? { ...extended.change, terms: [...extended.change.terms, term], retry: undefined, trouble: undefined }
    : { version: 1, id: timed.id, name, terms: [term], tries: 0 };
  return { timed, alongside: store.saving(change, extended) };
}

/** Ends a change that a step with no time limit has taken over. */
export function withPermanence(change: TimedChange, now: number): TimedChange {
  const isPermanent = change.terms.some(({ endsAt, outcome }) => endsAt === null && outcome === 'applied');
  return isPermanent && !change.end ? { ...change, end: { how: 'permanent', at: now } } : change;
}

/**
 * Brings a step's timed change up to date before anyone is told of the step's outcome. If this is cut short, the
 * change's timer does the same for a start or an extension, and the lifting finds an undone change gone.
 */
export async function afterTimedStep(
  { timed, store, now }: { timed: TimedStore; store: Pick<PlanStore, 'attempt'>; now: () => number },
  { plan, step }: { plan: Pick<StoredPlan, 'card' | 'request'>; step: PlanStep },
  outcome: StepOutcome,
): Promise<void> {
  const undone = timedOfUndo(step);
  const id = (undone ?? (outcome.state === 'applied' ? outcome.inspection.timed : undefined))?.id;
  if (id === undefined || !isDone(outcome)) return;
  const undo = { planId: plan.card.id, conversation: plan.request.conversation };

  for (let isSaved = false; !isSaved;) {
    const read = await timed.read(id);
    if (!read || isOver(read.change)) return;
    const { change } = read;
    // An undo that found nothing to do may have come just after the lifting, which then ends the change itself.
    if (undone && outcome.state === 'in_place' && (await store.attempt(liftingId(change), 0))) return;
    const next = undone ? { ...change, end: { how: 'undone', at: now(), undo } as const } : change;
    isSaved = await timed.save(withPermanence(next, now()), read);
  }
}
