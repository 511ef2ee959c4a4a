// Works out from a request's cards its status, what can be done with it next, and what later requests did to it.
import type { Card, CardStep, Reply, Status } from '#libs/messages';

/** How long a change can be undone, and so how long its records are kept. */
export const UNDO_SECONDS = 7 * 24 * 3_600;
/** How long the result of a timed change is kept: for its longest time limit, and then as long as any other change. */
export const TIMED_UNDO_SECONDS = 2 * UNDO_SECONDS;

const STATUS: Record<Card['state'], Status> = {
  pending: 'awaiting_approval',
  applying: 'working',
  applied: 'applied',
  partly_applied: 'partly_applied',
  failed: 'failed',
  rejected: 'rejected',
  expired: 'expired',
};

export const tookEffect = ({ state }: CardStep): boolean => state === 'applied' || state === 'undone';

/** The status of a request from its cards, oldest first. A later rejection never hides what an earlier round did. */
export function requestStatus(cards: Card[]): Status {
  const last = cards.at(-1);
  const status = STATUS[last?.state ?? 'failed'];
  const changedAnything = cards.some(({ steps }) => steps.some(tookEffect));
  if (status === 'applied' && !changedAnything) return 'answered';
  if (status === 'applied') return last?.leavesBehind ? 'partly_applied' : 'applied';
  const stopped = status === 'failed' || status === 'rejected' || status === 'expired';
  return stopped && changedAnything ? 'partly_applied' : status;
}

const isUndoable = ({ state, irreversible, forMs }: CardStep): boolean =>
  !irreversible && (state === 'applied' || (state === 'unknown' && forMs !== undefined));

/** Works out from a request's cards whether the request can now be decided, stopped, undone or resumed. */
export function nextActions(cards: Card[]): Record<'decide' | 'stop' | 'undo' | 'resume', boolean> {
  const last = cards.at(-1);
  const open = last?.state === 'pending' || last?.state === 'applying';
  const undoable = cards.some(({ kind, steps }) => kind === 'change' && steps.some(isUndoable));
  const stopped = last?.state === 'expired' || last?.state === 'partly_applied' || last?.state === 'failed';
  return {
    decide: last?.state === 'pending',
    stop: last?.state === 'applying',
    undo: !open && undoable,
    resume: stopped && !last.resumedAs && !undoneState(cards),
  };
}

/** Whether a change still stands, and the last word on its time was that it is about to end. */
export function isEnding({ cards = [], notices = [] }: Pick<Reply, 'cards' | 'notices'>): boolean {
  return nextActions(cards).undo && notices.findLast(({ kind }) => kind !== 'effect')?.kind === 'ending';
}

/** Says whether all or part of a request's changes have been undone. Returns undefined if none have. */
export function undoneState(cards: { steps: Pick<CardStep, 'state'>[] }[]): 'undone' | 'partly_undone' | undefined {
  const states = new Set(cards.flatMap(({ steps }) => steps.map(({ state }) => state)));
  if (!states.has('undone')) return undefined;
  return states.has('applied') || states.has('unknown') ? 'partly_undone' : 'undone';
}

export type LaterOutcome = NonNullable<ReturnType<typeof undoneState>> | 'applied_later' | 'partly_applied_later';

/** Says whether later requests undid or applied this request's steps, in which case its own status would mislead. */
export function laterOutcome(
  cards: { state: Card['state']; steps: Pick<CardStep, 'state'>[] }[],
): LaterOutcome | undefined {
  const [last, undone] = [cards.at(-1), undoneState(cards)];
  if (undone || !last || !['expired', 'failed', 'partly_applied'].includes(last.state)) return undone;
  const states = last.steps.map(({ state }) => state);
  if (states.every((state) => state === 'applied' || state === 'in_place')) return 'applied_later';
  return last.state !== 'partly_applied' && states.includes('applied') ? 'partly_applied_later' : undefined;
}
