// Reads what people say to make and manage watches, with no model. Take "ping me if 5xx on example.com goes over 2%":
//
// 1. sentence.ts sets the literals aside, so that no word of a name is taken for anything else. asides.ts passes over a reason.
// 2. The phrases that are no part of the question are lifted out: the place (place.ts), the schedule (timing.ts), the
//    frame "ping me if" (frames.ts), and the condition "goes over 2%" (conditions.ts and limit.ts).
// 3. question.ts gives what is left, "5xx on example.com", to the rules that read any question.
//
// wish.ts runs those steps for a new watch, and handling.ts for one that exists. schedule.ts turns what was said about
// time into a schedule, and says a schedule back.
import type { Form } from '#libs/messages';
import type { Matcher } from '../matcher.ts';
import type { SourceWords } from '../phrasing/phrasing.ts';
import type { PreviousTurn } from '../recipes/follow-ups.ts';
import { prepare } from './asides.ts';
import { editedForm } from './edits.ts';
import { readHandling, type Handling } from './handling.ts';
import type { Nearness } from './targets.ts';
import { createQuestions } from './question.ts';
import { sentenceOf } from './sentence.ts';
import type { Unkept, Wish } from './request.ts';
import { readWish } from './wish.ts';

export type { Changes } from './edits.ts';
export type { Handling } from './handling.ts';
export type { Target } from './targets.ts';
export { inUnit } from './limit.ts';
export type { SaidPlace } from './place.ts';
export { instantOf, saySchedule, scheduleOf } from './schedule.ts';
export type { Timing } from './timing.ts';
export type { Unkept, Wish };

/** A longer message is never about a watch. */
const MAX_WATCH_CHARS = 500;

/** What a click on the Keep button says. */
export const KEEP_WORDS = { en: 'keep this', ko: '이 답변 계속 받기' };

/** What `opsgate classify` calls a message. Undefined for one that serves nothing. */
export function watchRecipe(message: WatchMessage): string | undefined {
  return message.kind === 'unkept' ? undefined : `watches.${message.kind}`;
}

export type WatchMessage = Wish | Unkept | Handling;

export interface WatchThread {
  nearness: Nearness;
  /** Few messages need it, so it is worked out on demand. */
  previous: () => PreviousTurn | undefined;
}

export interface WatchReader {
  /** Returns undefined for a message that is not about a watch. */
  read(text: string, thread?: WatchThread): WatchMessage | undefined;
  /** Reads the `question` of an edit against the watch's form. */
  editForm(words: string, form: Form): Form | undefined;
}

const NO_THREAD: WatchThread = { nearness: 'none', previous: () => undefined };

/** `matcher` is called only for a message that has the frame of a watch. */
export function createWatchReader(matcher: Matcher, sources: SourceWords[]): WatchReader {
  const subjects = sources.flatMap((source) => source.subjects ?? []);
  const editForm: WatchReader['editForm'] = (words, form) =>
    editedForm(
      sentenceOf(words),
      createQuestions(matcher, subjects, () => ({ params: {}, form })),
    );

  /** Right after a watch is made, "add cache ratio" edits it, but "add a TXT record" is still a change to a zone. */
  function isAnotherRequest(handling: Handling, thread: WatchThread): boolean {
    if (handling.kind !== 'edit' || handling.target !== 'current' || !handling.changes.question) return false;
    const previous = thread.previous();
    return previous !== undefined && !(previous.form && editForm(handling.changes.question, previous.form));
  }

  return {
    editForm,
    read(text, thread = NO_THREAD) {
      if (text.length > MAX_WATCH_CHARS) return undefined;
      const sentence = prepare(sentenceOf(text));
      const read = readHandling({ ...sentence }, thread.nearness);
      const handling = read && !isAnotherRequest(read, thread) ? read : undefined;
      // "Send the monthly report on the 1st" describes no watch, if it can be a new one.
      const isDescribed =
        handling?.kind === 'edit' && typeof handling.target === 'object' && 'words' in handling.target;
      if (handling && !isDescribed) return handling;
      const wish = readWish(sentence, createQuestions(matcher, subjects, thread.previous));
      return wish?.kind === 'create' ? wish : (handling ?? wish);
    },
  };
}
