// Reads an edit of a watch: "8:30 London time, weekdays", "make it 5%", "put it in #web-ops and add cache ratio".
import type { Form, Threshold, WatchRule } from '#libs/messages';
import { ONLY_NEWS } from './frames.ts';
import { AMOUNT, liftSpans, readAmount, type Amount } from './limit.ts';
import { liftPlace, type SaidPlace } from './place.ts';
import type { Questions } from './question.ts';
import { lift, liftAll, LITERAL, pattern, PLEASE, source, tidy, wordsOf, type Sentence } from './sentence.ts';
import { isInReach, liftTarget, type Nearness, type Target } from './targets.ts';
import { liftTiming, type Timing } from './timing.ts';

export interface Changes {
  timing: Timing;
  place?: SaidPlace | undefined;
  limit?: Partial<Amount & Pick<Threshold, 'op' | 'perMs' | 'forMs'>> | undefined;
  rule?: WatchRule | undefined;
  /** Words that edit the question, such as "add cache ratio". They are read once the watch is known. */
  question?: string | undefined;
}

export interface Edit {
  kind: 'edit';
  target: Target;
  changes: Changes;
}

const EDIT_VERB = pattern`(?:^|(?<=, |\band ))(?:make|change|move|switch|set|reschedule|shift|put|send|post|run|do|edit|update|raise|lower|bump|check|dm(?: me)?)\b|
  (?:바꿔|옮겨|바꾸자|옮기자|늘려|늘리자|줄여|줄이자|하자|(?:변경|수정|조정|설정)해?|보내|올려|낮춰|내려|(?<![가-힣])해|알려)${PLEASE}`;
/** What is replaced need not be read: "9시 말고 10시로", "to #ops rather than me". */
const REPLACED = pattern`,? ?\b(?:instead of|rather than|not(?! on)) (?:to |at |in )?(?:me|here|#\S+|[\d:.]+ ?(?:[ap]m|%|k)?|daily|weekly|\w+days?)(?![\w%])|\binstead\b|\bfrom [\d:.]+ ?(?:[ap]m|%)?(?= to)|
  (?<!\S)(?:나|저|여기|dm|utc|kst|매[일주]|#\S+|\d\S{0,6}|[월화수목금토일]요일) ?(?:말고|대신|아니고)(?= )|^받는 ?곳[은을]|(?<!\S)\d\S{0,6}에서(?= \d)`;
const NEW_LIMIT = pattern`(?:\b(?:the )?(?:threshold|limit) |(?:기준|임계[값치])[을를은는]? )?(?:\b(?:to|at) )?(?:\b(?:(?<over>over|above)|(?<under>under|below)) )?${AMOUNT}(?:으?로)?(?=$|[ ,])(?! [a-z]{4})`;
/** Only such words edit a watch's question. "What about yesterday?" asks a question of its own. */
const EDITS_QUESTION = new RegExp(
  source`^(?:add|include|exclude|leave|without|drop|remove)\b|\b(?:too|as well)$|
    도 ?(?:같이|함께|넣어|추가|포함|들어가게)|(?:추가해|포함해|넣어|빼|제외해)(?:줘|주세요|서|고)?$`,
  'i',
);

export function readEdit(sentence: Sentence, nearness: Nearness): Edit | undefined {
  const isAsking = sentence.text.endsWith('?') && !/^(?:can|could|would) /i.test(sentence.text);
  const whole = tidy(sentence).text;
  if (isAsking || /^(?:what|how|why|where|who|which|is|are|was|did)\b|얼마|어때|뭐/i.test(whole)) return undefined;
  const isReplacing = liftAll(sentence, REPLACED);
  const place = liftPlace(sentence);
  const news = lift(sentence, ONLY_NEWS);
  const hasVerb = lift(tidy(sentence), EDIT_VERB) !== undefined;
  const named = liftTarget(sentence);
  liftAll(sentence, EDIT_VERB);

  const spans = liftSpans(Object.assign(sentence, { text: sentence.text.replace(/\b(?:every|each) /gi, 'every  ') }));
  sentence.text = sentence.text.replaceAll('  ', ' ');
  // "To 10" is a time only for a watch that has no limit, which is settled once the watch is known.
  const isReportMoved = /^(?:move|shift|reschedule)\b.*\b(?:report|digest)\b/i.test(whole);
  const isBareNumber = /^(?:to |at )?\d+$/.test(tidy(sentence).text) && !isReportMoved;
  const timing = isBareNumber ? {} : liftTiming(sentence, true);
  const { amount, over, under } =
    (hasVerb || isReplacing || whole.endsWith('로') ? lift(sentence, NEW_LIMIT) : undefined) ?? {};
  const limit = {
    ...spans,
    ...(amount && readAmount(amount)),
    ...((over ?? under) && { op: over ? ('over' as const) : ('under' as const) }),
  };
  liftAll(tidy(sentence), /^(?:to|only|on|it|만|으?로)(?![\w가-힣])|\b(?:to|only)$/i);

  const question = wordsOf(sentence) || undefined;
  if (question && !EDITS_QUESTION.test(question)) return undefined;
  const rule: WatchRule | undefined = news && { kind: 'change', ...(news.added && { only: 'added' }) };
  const hasLimit = Object.keys(limit).length > 0;
  if (!question && !place && !rule && !hasLimit && Object.keys(timing).length === 0) return undefined;
  const isPlain =
    nearness === 'earlier' &&
    hasVerb &&
    !question &&
    (place !== undefined || limit.value !== undefined) &&
    !timing.cycle &&
    !timing.everyMs;
  if (!isPlain && !isInReach(named, nearness, whole)) return undefined;
  if (
    typeof named === 'object' &&
    'words' in named &&
    !hasVerb &&
    !isReplacing &&
    !/(?:로|만|빼줘)$/.test(whole) &&
    !question
  )
    return undefined;
  return {
    kind: 'edit',
    target: named ?? 'current',
    changes: { timing, place, rule, question, limit: hasLimit ? limit : undefined },
  };
}

/** Reads words such as "add cache ratio" as an edit of a watch's form, which is the `previous` of `questions`. */
export function editedForm(sentence: Sentence, questions: Questions): Form | undefined {
  const before = questions.previous()?.form;
  sentence.text = sentence.text
    .replace(/^leave (.+?) out(?: of)?$/i, 'without $1')
    .replace(/도 ?(?:넣어|들어가게|포함)\S*$/, '도 같이');
  // "Add example.org" alone would be an order to add a zone.
  sentence.text = sentence.text.replace(pattern`^(?:add|include) (${LITERAL})$`, '$1 too');
  const { form: read } = questions.form(sentence) ?? {};
  // "Add example.org" keeps the zones that were there.
  const isAdding = /^(?:add|include)\b|\b(?:too|as well)$|도 |추가|넣어|포함/i.test(sentence.text);
  const scope = isAdding &&
    Array.isArray(before?.scope) &&
    Array.isArray(read?.scope) && [...new Set([...before.scope, ...read.scope])];
  const show = isAdding && before?.show && read?.show && [...new Set([...before.show, ...read.show])];
  const form = read && { ...read, ...(scope && { scope }), ...(show && { show }) };
  return form?.of === before?.of && JSON.stringify(form) !== JSON.stringify(before) ? form : undefined;
}
