// Makes and manages watches at a person's word. libs/understanding reads the words, and ../watches keeps and runs
// the watches. reach.ts says who may manage which, drafts.ts fills in what was not said, and wording.ts has the replies.
import type { ApiKeys } from '#libs/access';
import { OpsError, type Phrase } from '#libs/base';
import {
  replyDestination,
  type ReplyBody,
  type Request,
  type Turn,
  type WatchRead,
  type WatchStatus,
} from '#libs/messages';
import type { AuditSubject } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import {
  createMatcher,
  createWatchReader,
  instantOf,
  previousTurn,
  type Handling,
  type Matcher,
  type Target,
  type WatchThread,
  type Wish,
} from '#libs/understanding';
import type { Bulletins } from '../bulletins/index.ts';
import { isStandalone } from '../results/request-markers.ts';
import type { Results } from '../results/results.ts';
import type { Reviews } from '../reviews/reviews.ts';
import type { Confirmation, Watches } from '../watches/index.ts';
import type { Pointers, WatchCommands } from '../commands/command.ts';
import { repeatable } from '../commands/last-answer.ts';
import { draftOf, editsOf, unclear, type Speaker } from './drafts.ts';
import { createReach, fitsWords, type Reach } from './reach.ts';
import {
  confirmationReply,
  listAnswer,
  listButtons,
  stepReply,
  stopped,
  stoppedByAnother,
  unkeptReply,
} from './wording.ts';

export { placeOf } from './drafts.ts';
export { describeWatch } from './wording.ts';

const NO_ANSWER = {
  en: 'There is no answer here to keep. Ask the question first, and then say this again.',
  ko: '이 대화에는 계속 받을 답변이 없습니다. 먼저 질문한 뒤에 다시 말해 주세요.',
};
const NO_EDIT = {
  en: 'I could not read that as a change to a watch. Say it like "weekdays at 10am", "make it 5%" or "add cache ratio".',
  ko: '감시에 대한 수정으로 읽지 못했습니다. "평일 10시로", "5%로 바꿔줘", "캐시 히트율도 같이"처럼 말해 주세요.',
};
const NONE_FITS = {
  en: 'No watch here fits that, so nothing was changed.',
  ko: '해당하는 감시가 없어 아무것도 바꾸지 않았습니다.',
};
const WHICH = {
  en: 'Which watch do you mean? Say it again with its id.',
  ko: '어느 감시인가요? ID를 넣어 다시 말해 주세요.',
};
const ONLY_HERE = {
  en: ' Ask in a direct message for all of your own.',
  ko: ' 본인의 감시 전체는 DM으로 물어보세요.',
};

export interface Keeping extends Reach, WatchCommands {
  /** Edits a watch by words such as "weekdays at 10am". */
  editInWords(id: string, words: string, by: AuditSubject & Speaker): Promise<Confirmation>;
}

interface KeepingOptions {
  watches: Watches;
  keys: Pick<ApiKeys, 'find'>;
  results: Pick<Results, 'read' | 'addTurn'>;
  reviews: Pick<Reviews, 'programOf'>;
  bulletins: Pick<Bulletins, 'onButton' | 'post'>;
}

const isAboutWatch = (turn: Turn | undefined): boolean => turn?.watch !== undefined && !turn.isUnasked;

export function createKeeping({ watches, keys, results, reviews, bulletins }: KeepingOptions): Keeping {
  const reach = createReach(watches, keys);
  // The matcher's word lists are large, and are built when the first watch is asked for.
  let built: Matcher | undefined;
  const matcher: Matcher = (...message) => (built ??= createMatcher(catalogs))(...message);
  const reader = createWatchReader(matcher, catalogs);

  /** A request for a watch that was not understood does not hide the answer before it. */
  const answersIn = (history: Turn[]): Turn[] =>
    history.filter((turn) => turn.watch ?? turn.form ?? turn.recipe ?? turn.code ?? !reader.read(turn.text));

  function threadOf(history: Turn[]): WatchThread {
    let previous: { turn: ReturnType<WatchThread['previous']> } | undefined;
    const hasWatch = history.some(({ watch }) => watch);
    return {
      nearness: !hasWatch ? 'none' : isAboutWatch(answersIn(history).at(-1)) ? 'last' : 'earlier',
      previous: () => (previous ??= { turn: previousTurn({ history: answersIn(history) }, matcher, catalogs) }).turn,
    };
  }

  /** A program is kept only if it could be saved as a recipe. */
  async function keptRead(request: Request, history: Turn[], { keeps }: Pointers): Promise<WatchRead> {
    const turn = keeps === undefined ? answersIn(history).at(-1) : undefined;
    if (turn?.watch) return (await reach.required(request, turn.watch)).read;
    const id = keeps ?? turn?.id;
    const stored = id === undefined ? undefined : await results.read(id);
    const isOwnAndAlone = stored?.request.asker.id === request.asker.id && !replyDestination(request).isShared;
    if (stored?.status !== 'answered' || stored.cards || stored.route === undefined) throw unclear(NO_ANSWER);
    if (!isOwnAndAlone && repeatable(stored, request.asker).kind !== 'found') throw unclear(NO_ANSWER);
    // A turn has personal data as it was asked for, where a reply in a channel has tokens.
    const { form, recipe } = turn ?? stored;
    if (form) return { form };
    return recipe ? { recipe } : { code: reviews.programOf(stored) };
  }

  /** Makes the watch the subject of the conversation, so that a follow-up can edit it, or ask about what it reads. */
  async function remember(request: Request, { id: watch, read, sources, words }: WatchStatus): Promise<void> {
    if (isStandalone(request)) return;
    const form = 'form' in read ? read.form : undefined;
    await results.addTurn(request.conversation, {
      id: request.id,
      text: 'text' in request.input ? request.input.text : words,
      watch,
      form,
      sources,
    });
  }

  async function confirm(request: Request, made: Confirmation, assumed: Phrase[], isEdit: boolean): Promise<ReplyBody> {
    await remember(request, made.watch);
    // The channel is not shown a figure from a source that only the asker is granted.
    const isPersonal = made.watch.sources.some((source) => request.asker.personalSources?.includes(source));
    return confirmationReply(isPersonal ? { ...made, firedLastWeek: undefined } : made, assumed, isEdit, request);
  }

  async function create(wish: Wish, request: Request, history: Turn[], pointers: Pointers): Promise<ReplyBody> {
    const read = wish.read === 'last' ? await keptRead(request, history, pointers) : wish.read;
    const words = 'text' in request.input ? request.input.text : '';
    const { draft, assumed } = draftOf(wish, read, words, { ...request, ...pointers });
    return confirm(request, await watches.create(draft, request), assumed, false);
  }

  async function candidates(target: Target, request: Request, history: Turn[]): Promise<WatchStatus[]> {
    const current = history.findLast(({ watch }) => watch)?.watch;
    const id = target === 'current' ? current : 'id' in target ? target.id : undefined;
    if (id !== undefined) return [await reach.required(request, id)];
    const words = target !== 'current' && 'words' in target ? target.words : [];
    return (await reach.listed(request)).filter((watch) => fitsWords(watch, words));
  }

  async function handle(
    handling: Exclude<Handling, { kind: 'list' }>,
    request: Request,
    history: Turn[],
    pointers: Pointers,
  ): Promise<ReplyBody> {
    const fitting = await candidates(handling.target, request, history);
    const [watch] = fitting;
    if (!watch) return { status: 'clarify', answer: listAnswer(await reach.listed(request), NONE_FITS, request) };
    if (fitting.length > 1) return { status: 'clarify', answer: listAnswer(fitting, WHICH, request) };
    const { id } = watch;
    if (handling.kind === 'edit') {
      const edits = editsOf(handling.changes, watch, { ...request, ...pointers }, reader);
      return confirm(request, await watches.edit(id, edits, request), [], true);
    }
    if (handling.kind === 'remove') return stepReply('remove', await watches.remove(id, request), request);
    await remember(request, watch);
    if (handling.kind === 'run') return stepReply('run', await watches.runNow(id, request), request);
    if (handling.kind === 'pause' || handling.kind === 'resume')
      return stepReply('state', await watches[handling.kind](id, request), request);
    // To skip a run is to sleep until the one after it.
    const until = handling.kind === 'snooze' ? instantOf(handling.until, request, 'start') : (watch.nextRuns[1] ?? '');
    return stepReply('state', await watches.snooze(id, until, request), request);
  }

  async function list(request: Request): Promise<ReplyBody> {
    const listed = await reach.listed(request);
    const count = {
      en: listed.length === 1 ? '1 watch' : `${listed.length} watches`,
      ko: `감시는 ${listed.length}개입니다.`,
    };
    const headline = replyDestination(request).isShared
      ? { en: `This channel has ${count.en}.${ONLY_HERE.en}`, ko: `이 채널의 ${count.ko}${ONLY_HERE.ko}` }
      : { en: `${count.en}.`, ko: count.ko };
    return {
      status: 'answered',
      answer: listAnswer(listed, headline, request),
      data: listed,
      offers: listButtons(listed, request.language),
    };
  }

  bulletins.onButton('stop_watch', async (clicker, id) => {
    try {
      await reach.required(clicker, id);
      const watch = await watches.remove(id, clicker);
      if (watch.owner !== clicker.asker.id) await bulletins.post(stoppedByAnother(watch, clicker));
      return stopped(watch);
    } catch (error) {
      if (error instanceof OpsError && !error.retryable) return error.phrase;
      throw error;
    }
  });

  return {
    ...reach,
    read: (text, history) => reader.read(text, threadOf(history)),
    async run(message, request, history, pointers = {}) {
      if (message.kind === 'unkept') return unkeptReply(message, request.language);
      if (message.kind === 'create') return create(message, request, history, pointers);
      return message.kind === 'list' ? list(request) : handle(message, request, history, pointers);
    },
    async editInWords(id, words, by) {
      const watch = await reach.required(by, id);
      const message = reader.read(words, { nearness: 'last', previous: () => undefined });
      if (message?.kind !== 'edit' || message.target !== 'current') throw unclear(NO_EDIT);
      return watches.edit(id, editsOf(message.changes, watch, by, reader), by);
    },
  };
}
