// Reads a message about a watch that exists: to list, pause, snooze, resume, run, remove or edit it.
import type { Form, Threshold, WatchRule } from '#libs/messages';
import { liftUntil, liftWhile, type Moment } from './ends.ts';
import { ONLY_NEWS } from './frames.ts';
import { LENGTH, lengthMs } from './lengths.ts';
import { AMOUNT, liftSpans, readAmount, type Amount } from './limit.ts';
import { liftPlace, type SaidPlace } from './place.ts';
import type { Questions } from './question.ts';
import { lift, liftAll, pattern, PLEASE, source, tidy, wordsOf, type Sentence } from './sentence.ts';
import { liftTiming, type Timing } from './timing.ts';

/** A watch by its id, by words that describe it, or the one that the conversation is about. */
export type Target = { id: string } | { words: string[] } | 'current';

export interface Changes {
  timing: Timing;
  place?: SaidPlace | undefined;
  limit?: Partial<Amount & Pick<Threshold, 'op' | 'perMs' | 'forMs'>> | undefined;
  rule?: WatchRule | undefined;
  /** Words that edit the question, such as "add cache ratio". They are read once the watch is known. */
  question?: string | undefined;
}

export type Handling =
  | { kind: 'list' }
  | { kind: 'pause' | 'resume' | 'remove' | 'run' | 'skip'; target: Target }
  | { kind: 'snooze'; target: Target; until: Moment }
  | { kind: 'edit'; target: Target; changes: Changes };

/** How near the conversation's watch is: it was the last thing said, it came earlier, or there is none. */
export type Nearness = 'last' | 'earlier' | 'none';

const NOUN = '(?:watch|alert|alarm|report|digest|schedule|notification|monitor)';
const KOREAN_NOUN = '(?:워치|감시|알림|알람|리포트|보고서|예약|스케줄|모니터링)';

const LIST = pattern`^(?:(?:(?:list|show)(?: me)? |(?:what|which) are )?(?:all )?(?:(?:my|our|the) )?(?:(?:active|current) )?(?:watches|schedules|scheduled reports|(?<=(?:my) )(?:alerts|reports))|watch ?list|
  (?:what|which) (?:watches|schedules|scheduled reports|(?:alerts|reports)(?= (?:do i|have i|are (?:set up|scheduled))))(?: (?:do (?:i|we) have|have (?:i|we)|are|is|exist))?(?: (?:there|set up|set|running|active|scheduled))?|
  what(?:'s| is| are| am) (?:(?:you|i|we) (?:watching|monitoring)|scheduled|being watched))$|
  ^(?:지금 |현재 )?(?:(?:내|제|내가|제가) )?(?:(?:예약된|등록된|설정된|걸려 ?있는|걸어 ?(?:둔|놓은)|등록한|설정한|만든|정기) ?${KOREAN_NOUN}|(?<=[내제] )${KOREAN_NOUN}|워치|(?:감시|예약|알림)(?= ?(?:목록|리스트))|(?:감시|모니터링) ?중인 ?(?:거|것))들?
  ?(?:목록|리스트)? ?(?:전부 |다 )?(?:뭐 ?(?:뭐 ?)?(?:있[가-힣]{1,2}|야)|보여|알려)?${PLEASE}$`;

const VERBS: [Exclude<Handling['kind'], 'list' | 'edit'>, RegExp][] = [
  ['skip', pattern`^skip (?:the )?next (?:one|run|time)(?: of)?\b|다음 ?(?:번|거|회차?)?[은는만]? ?(?:한 ?번만? ?)?(?:건너 ?뛰[어고]|스킵해?)${PLEASE}$`],
  ['resume', pattern`^(?:resume|unpause|unmute|unsnooze|restart|re-?enable)\b|^turn (?:back on\b|(?=.* back on$))|(?:재개해?|다시 ?(?:켜|시작해?))${PLEASE}$`],
  ['snooze', pattern`^(?:snooze|mute|silence)\b|(?:스누즈해?|음소거해?|뮤트해?|조용히 ?(?:해|시켜)?)${PLEASE}$`],
  ['pause', pattern`^(?:pause|suspend|disable|turn off)\b|(?:(?:잠깐|잠시) ?)?(?:일시 ?(?:정지|중지)해?|멈춰|꺼)${PLEASE}$`],
  ['remove', pattern`^(?:stop|cancel|delete|remove|kill|drop|end|unwatch|get rid of)\b|(?:이제 )?(?:(?:삭제|취소|해제|중지|중단|제거|종료)해?|지워|없애|그만(?: ?(?:해|보내|봐|알려))?)${PLEASE}$`],
  ['run', pattern`^(?:run|test|trigger|send(?=.* now$))\b|(?:지금 ?)?(?:바로 ?)?(?:한 ?번만? ?)?(?:돌려|실행해?|테스트해?|(?<=지금.*)보내)(?: ?봐)?${PLEASE}$`],
];

const ID = pattern`(?:\b(?:watch|alert|report) )?(?<![\w#])(?<id>w\d{1,9})\b(?:[을를은는]|번)?:?|\bwatch #?(?<number>\d{1,9})\b`;
const IT = pattern`\b(?:(?:this|that|the) ${NOUN}(?! (?:on|for|about)\b)|it|(?:this|that)(?: one)?)\b(?! (?:channel|week|month))|
  (?<![가-힣])(?:(?:[이그]|방금(?: 만든)?) ?${KOREAN_NOUN}|^${KOREAN_NOUN}|^[이그][거걸])[을를은는]?(?![가-힣])`;
const DESCRIBED = pattern`^(?:watching|monitoring) (?<words>.+)|^(?:(?:the|my|our|that) )?(?<words>(?:\S+ ){0,5}?${NOUN}(?: (?:on|for|about) \S+(?: \S+)?$)?)(?![\w-]| (?:rules?|polic))|
  ^(?<words>(?:\S+ ){0,5}?\S*?(?:${KOREAN_NOUN}|(?<= )그거))[을를은는]?(?![가-힣])`;

function liftTarget(sentence: Sentence): Target | undefined {
  const { id, number } = lift(tidy(sentence), ID) ?? {};
  if (id ?? number) return { id: id?.toLowerCase() ?? `w${number}` };
  if (lift(sentence, IT)) return 'current';
  const words = lift(sentence, DESCRIBED)?.words;
  return words === undefined ? undefined : { words: wordsOf({ ...sentence, text: words }).toLowerCase().split(' ') };
}

export function readHandling(sentence: Sentence, nearness: Nearness): Handling | undefined {
  const listing = { ...sentence };
  liftPlace(listing);
  if (LIST.test(tidy(listing).text)) return { kind: 'list' };
  return readVerb({ ...sentence }, nearness) ?? readEdit({ ...sentence }, nearness);
}

/** "It" is the watch only right after it, but "the alert" is so for the rest of the conversation. */
function isInReach(target: Target | undefined, nearness: Nearness, whole: string): boolean {
  if (typeof target === 'object') return true;
  return nearness === 'last' || (target === 'current' && new RegExp(`${NOUN}|${KOREAN_NOUN}`, 'i').test(whole));
}

function readVerb(sentence: Sentence, nearness: Nearness): Handling | undefined {
  const whole = tidy(sentence).text;
  const bare = (): Moment | undefined => {
    const length = lift(sentence, pattern`(?<![\w가-힣])(?<length>${LENGTH})(?=$| [가-힣])`)?.length;
    return length === undefined ? undefined : { afterMs: lengthMs(length) };
  };
  const until = liftUntil(sentence) ?? liftWhile(sentence) ?? bare();
  const [kind] = VERBS.find(([, verb]) => lift(tidy(sentence), verb)) ?? [];
  if (!kind) return undefined;
  liftAll(sentence, /\b(?:once|right now|for now|now|back on)$/i);
  const named = /^unwatch/i.test(whole) && !ID.test(whole) ? liftTarget(Object.assign(sentence, { text: `watching ${sentence.text}` })) : liftTarget(sentence);
  if (tidy(sentence).text !== '' || !isInReach(named, nearness, whole)) return undefined;
  // A bare "stop" is for a plan that is being applied.
  if (!named && kind === 'remove' && /^(?:stop|cancel|중지|중단|취소)/i.test(whole)) return undefined;
  const target = named ?? 'current';
  if (kind === 'snooze') return { kind, target, until: until ?? { afterMs: lengthMs('1 hour') } };
  if (!until) return { kind, target };
  return kind === 'pause' || (kind === 'remove' && /^stop|중[지단]/i.test(whole)) ? { kind: 'snooze', target, until } : undefined;
}

const EDIT_VERB = pattern`(?:^|(?<=, |\band ))(?:make|change|move|switch|set|reschedule|shift|put|send|post|run|do|edit|update|raise|lower|bump|check|dm(?: me)?)\b|
  (?:바꿔|옮겨|(?:변경|수정|조정|설정)해?|보내|올려|낮춰|내려|(?<![가-힣])해|알려)${PLEASE}`;
/** What is replaced need not be read: "9시 말고 10시로", "to #ops rather than me". */
const REPLACED = pattern`,? ?\b(?:instead of|rather than|not(?! on)) (?:to |at |in )?(?:me|here|#\S+|[\d:.]+ ?(?:[ap]m|%|k)?|daily|weekly|\w+days?)(?![\w%])|\binstead\b|\bfrom [\d:.]+ ?(?:[ap]m|%)?(?= to)|
  (?<!\S)(?:나|저|여기|매[일주]|#\S+|\d\S{0,6}|[월화수목금토일]요일) ?(?:말고|대신)(?= )|(?<!\S)\d\S{0,6}에서(?= \d)`;
const NEW_LIMIT = pattern`(?:\b(?:the )?(?:threshold|limit) |(?:기준|임계[값치])[을를은는]? )?(?:\b(?:to|at) )?(?:\b(?:(?<over>over|above)|(?<under>under|below)) )?${AMOUNT}(?:으?로)?(?=$|[ ,])(?! [a-z]{4})`;
/** Only such words edit a watch's question. "What about yesterday?" asks a question of its own. */
const EDITS_QUESTION = new RegExp(
  source`^(?:add|include|exclude|leave|without|drop|remove)\b|\b(?:too|as well)$|
    도 ?(?:같이|함께|넣어|추가|포함|들어가게)|(?:추가해|포함해|넣어|빼|제외해)(?:줘|주세요|서|고)?$`,
  'i',
);

function readEdit(sentence: Sentence, nearness: Nearness): Handling | undefined {
  const whole = tidy(sentence).text;
  if (/^(?:what|how|why|where|who|which|is|are|was|did)\b|얼마|어때|뭐/i.test(whole)) return undefined;
  const isReplacing = liftAll(sentence, REPLACED);
  const place = liftPlace(sentence);
  const news = lift(sentence, ONLY_NEWS);
  const hasVerb = lift(tidy(sentence), EDIT_VERB) !== undefined;
  const named = liftTarget(sentence);
  liftAll(sentence, EDIT_VERB);

  const spans = liftSpans(Object.assign(sentence, { text: sentence.text.replace(/\b(?:every|each) /gi, 'every  ') }));
  sentence.text = sentence.text.replaceAll('  ', ' ');
  // "To 10" is a time only for a watch that has no limit, which is settled once the watch is known.
  const isBareNumber = /^(?:to |at )?\d+$/.test(tidy(sentence).text);
  const timing = isBareNumber ? {} : liftTiming(sentence, true);
  const { amount, over, under } = (hasVerb || isReplacing || /로$/.test(whole) ? lift(sentence, NEW_LIMIT) : undefined) ?? {};
  const limit = { ...spans, ...(amount && readAmount(amount)), ...((over ?? under) && { op: over ? ('over' as const) : ('under' as const) }) };
  liftAll(tidy(sentence), /^(?:to|only|on|it|만|으?로)(?![\w가-힣])|\b(?:to|only)$/i);

  const question = wordsOf(sentence) || undefined;
  if (question && !EDITS_QUESTION.test(question)) return undefined;
  const rule: WatchRule | undefined = news && { kind: 'change', ...(news.added && { only: 'added' }) };
  const hasLimit = Object.keys(limit).length > 0;
  if (!question && !place && !rule && !hasLimit && Object.keys(timing).length === 0) return undefined;
  const isPlain = nearness === 'earlier' && hasVerb && !question && (place !== undefined || limit.value !== undefined) && !timing.cycle && !timing.everyMs;
  if (!isPlain && !isInReach(named, nearness, whole)) return undefined;
  if (typeof named === 'object' && 'words' in named && !hasVerb && !isReplacing && !/(?:로|만)$/.test(whole) && !question) return undefined;
  return { kind: 'edit', target: named ?? 'current', changes: { timing, place, rule, question, limit: hasLimit ? limit : undefined } };
}

/** Reads words such as "add cache ratio" as an edit of a watch's form, which is the `previous` of `questions`. */
export function editedForm(sentence: Sentence, questions: Questions): Form | undefined {
  const before = questions.previous()?.form;
  sentence.text = sentence.text.replace(/^leave (.+?) out(?: of)?$/i, 'without $1').replace(/도 ?(?:넣어|들어가게|포함)\S*$/, '도 같이');
  const { form } = questions.form(sentence) ?? {};
  return form?.of === before?.of && JSON.stringify(form) !== JSON.stringify(before) ? form : undefined;
}
