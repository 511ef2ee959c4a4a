// Works out which news of a plan's timed changes is due, from their records alone.
import type { Notice } from '#libs/messages';
import type { Timings } from '#libs/runtime';
import { endOf, isBeingSent, isOver, latestTerm, startOf, type Term, type TimedChange } from '../timed/change.ts';

/** A short change is not warned of its end before the last fifth of its time. */
const ENDING_SHARE = 0.2;

/** A change, and the plan's own step of it. */
export interface Subject {
  change: TimedChange;
  term: Term;
}

export interface News {
  kind: Exclude<Notice['kind'], 'approved_alone'>;
  about: Subject[];
  /** What to remember once it has been told. */
  marks: string[];
  at: number;
}

/** A conversation that extended its own change hears each thing once: under its latest request. */
const isLatestInConversation = ({ change, term }: Subject): boolean =>
  change.terms.findLast(({ request }) => request.conversation === term.request.conversation) === term;

/** A conversation has seen the card of its own undo, and of a step of its own that made the change permanent. */
const hasEndedUnseen = ({ change, term }: Subject): boolean =>
  isOver(change) && change.end?.undo?.conversation !== term.request.conversation;
const staysUnexpectedly = ({ change: { trouble, end }, term }: Subject): boolean =>
  end ? end.how === 'permanent' && term.endsAt !== null : trouble !== undefined;

const inForceUntil = (change: TimedChange): number =>
  change.end?.how === 'permanent' ? Infinity : Math.min(endOf(change), change.end?.at ?? Infinity);

/** Lists the news that is yet to be told, each with its time. News that must wait for another change is left out. */
export function untoldNews(subjects: Subject[], told: Set<string>, now: number, timings: Timings['approval']): News[] {
  const { effectMs, endingMs, gatherMs } = timings;
  const settled = subjects.filter(({ change }) => !isBeingSent(change) || change.trouble);
  const heard = settled.filter(isLatestInConversation);
  // A mark has the change's end in it, so that an extended change is warned of again.
  const markOf = (kind: News['kind'], { change }: Subject): string => `${kind}:${change.id}:${endOf(change)}`;
  const untold = (kind: News['kind']): Subject[] => heard.filter((subject) => !told.has(markOf(kind, subject)));
  const news = (kind: News['kind'], about: Subject[], at = now): News[] =>
    about.length > 0 ? [{ kind, about, at, marks: about.map((subject) => markOf(kind, subject)) }] : [];

  const isMoreToCome = heard.some(({ change }) => !change.end && !change.trouble && endOf(change) < now + gatherMs);
  const isFirstTrouble = untold('not_lifted').length === heard.length;

  const standing = untold('ending').filter(({ change }) => !change.end && now < endOf(change));
  const firstEnd = Math.min(...standing.map(({ change }) => endOf(change)));
  const ending = standing.filter(({ change }) => endOf(change) <= firstEnd + endingMs);
  const warnAt = ({ change }: Subject): number =>
    endOf(change) - Math.min(endingMs, Math.floor((endOf(change) - latestTerm(change).sentAt) * ENDING_SHARE));

  // The effect is read up to the present, so it says nothing true of a change that ended a while ago.
  const started = settled.filter(
    ({ change, term }) =>
      term === change.terms[0] && inForceUntil(change) >= Math.max(startOf(change) + effectMs, now - gatherMs),
  );
  const effectAt = Math.min(...started.map(({ change }) => startOf(change) + effectMs));

  return [
    ...(isFirstTrouble || !isMoreToCome ? news('not_lifted', untold('not_lifted').filter(staysUnexpectedly)) : []),
    ...(isMoreToCome ? [] : news('lifted', untold('lifted').filter(hasEndedUnseen))),
    ...news('ending', ending, Math.min(...ending.map(warnAt))),
    ...(told.has('effect') ? [] : news('effect', started, effectAt).map((one) => ({ ...one, marks: ['effect'] }))),
  ];
}
