// Reads a request for a new watch. Every word must be explained, or no watch is made.
import type { Form, WatchRead, WatchRule } from '#libs/messages';
import { changeRule, EVENT, readCondition, readLookout, type Condition } from './conditions.ts';
import { liftWhile } from './ends.ts';
import * as frames from './frames.ts';
import { liftPlace, type SaidPlace } from './place.ts';
import { isPointer, type Questions } from './question.ts';
import { lift, pattern, tidy, type Sentence } from './sentence.ts';
import { liftTiming, recurs, type Timing } from './timing.ts';

export interface Wish {
  kind: 'create';
  /** `last` is whatever gave the conversation's last answer, which may be a program. */
  read: WatchRead | 'last';
  rule: WatchRule;
  timing: Timing;
  place?: SaidPlace | undefined;
}

/** A request that is plainly for a watch, and cannot be kept as it stands. */
export interface Unkept {
  kind: 'unkept';
  why: 'reminder' | 'judgement' | 'addressee' | 'condition' | 'question';
}

const JUDGEMENT = pattern`\b(?:opinion|thoughts|recommend\w*|analy[sz]\w+|explain|important|worth|interesting|risky|suspicious|trending|exec|worse|concerning|notable)\b|의견|중요한|위험해|수상한|분석|판단|추려|인사이트`;
const ADDRESSEE = pattern`(?<!\w)@\w|\b(?:on-?call|e-?mail (?:me|it|us)|(?:by|via) (?:e-?mail|sms)|text me|call me|pagerduty)\b|온콜|당직|메일로|문자로|전화|[가-힣]{2} ?채널(?:에|로)`;
const KEEP_THIS = pattern`^(?:keep (?:this|that)(?: answer)?(?: as a watch)?|(?:make|turn) (?:this|that|it)(?: into)? a watch|이 ?답변 ?(?:계속|정기적으로) ?(?:받기|받을래|보내줘))$`;

/** A schedule's "the day before" is the run's "yesterday". */
const RELATIVE_PERIODS: [RegExp, string][] = [
  [/\b(?:the )?(?:previous|prior) day(?='s)|(?<=\b(?:for|from) )the (?:(?:previous|prior) day|day before)/i, 'yesterday'],
  [/\b(?:the )?(?:previous|prior) (?=week|month)(?<!(?:vs|with|to|against) [\w ]+)/i, 'last '],
  [/\b(?:the|that) (?=(?:week|month)'s)/i, 'this '],
  [/\b(?:the|that) day's/i, "today's"],
  [/(?<![가-힣])전[날일](?! ?(?:대비|비교|보다|이?랑))/, '어제'],
  [/(?<![가-힣])(?:당일|그 ?날)/, '오늘'],
  [/(?<![가-힣])전(?=[주달](?! ?(?:대비|비교|보다|이?랑)))/, '지난'],
  [/(?<![가-힣])(?:그|한) ?주(?:간|의)?(?![가-힣])/, '이번 주'],
];
const REPORT_OF = pattern`^(?:an? )?(?:report|digest|summary|list) (?:of|on|with|for)\b|(?<!월간 |월별 )(?:리포트|보고서)[을를로]?$`;

export function readWish(sentence: Sentence, questions: Questions): Wish | Unkept | undefined {
  const whole = tidy(sentence).text;
  if (KEEP_THIS.test(whole)) return { kind: 'create', read: 'last', rule: { kind: 'report' }, timing: {} };
  if (frames.REMINDER.test(whole) && !/\b(?:what|how|which)\b/i.test(whole)) return { kind: 'unkept', why: 'reminder' };
  const place = liftPlace(sentence);
  const wish = asConditional({ ...sentence }, questions) ?? asLookout({ ...sentence }, questions) ?? asReport(sentence, questions);
  if (wish?.kind !== 'unkept') return wish && { ...wish, place };
  return { ...wish, why: ADDRESSEE.test(whole) ? 'addressee' : JUDGEMENT.test(whole) ? 'judgement' : wish.why };
}

const wishFor = ({ form, rule }: Condition, timing: Timing): Wish => ({ kind: 'create', read: { form }, rule, timing });

/** Splits a message into its condition and the rest. */
function splitAtCondition({ text, literals }: Sentence): { outside: Sentence; clause: Sentence; word: string } | undefined {
  const english = frames.IF.exec(text);
  const korean = /^(.*[가-힣]면)(?<!주시?면)만?(?![가-힣])(.*)$/.exec(text);
  if (!english) return korean ? { outside: { text: korean[2] ?? '', literals }, clause: { text: korean[1] ?? '', literals }, word: '' } : undefined;
  const [before, after] = [text.slice(0, english.index), text.slice(english.index + english[0].length).trim()];
  // "If it goes over 2%, ping me" has its frame last.
  const frameAt = frames.ALERT_ME.test(before) || frames.TELL_ME.test(before) ? undefined : (frames.ALERT_ME.exec(after) ?? frames.TELL_ME.exec(after))?.index;
  const outside = { text: `${before} ${after.slice(frameAt ?? after.length)}`.trim(), literals };
  return { outside, clause: { text: after.slice(0, frameAt), literals }, word: english.groups?.word?.toLowerCase() ?? '' };
}

function asConditional(sentence: Sentence, questions: Questions): Wish | Unkept | undefined {
  lift(sentence, frames.IMMEDIATELY);
  const timing = liftTiming(sentence);
  const { outside, clause, word } = splitAtCondition(tidy(sentence)) ?? {};
  if (!outside || !clause) return undefined;
  const isAlert = lift(outside, frames.ALERT_ME) !== undefined;
  if (!isAlert && !lift(outside, frames.TELL_ME)) return undefined;
  const context = word === '' ? clause : tidy(outside);
  const isWatched = lift(context, frames.KEEP_AN_EYE) !== undefined;
  const isChecked = recurs(timing) && lift(context, frames.CHECK) !== undefined;
  const isFuture = isAlert || isWatched || recurs(timing) || !['if', 'when', ''].includes(word ?? '');
  const isStateAhead = word === 'when' && /\b(?:is|are) (?:back|over|above|under|below|on|off|down|active)\b/i.test(clause.text);
  if (!isFuture && !isStateAhead && !EVENT.test(clause.text)) return undefined;

  // "For 5 min" in the clause is how long a limit must be passed. Elsewhere it is how long to watch.
  const until = timing.until ?? liftWhile(outside) ?? (/\bfor the (?:next|rest)|night\b|오늘 ?밤|밤새/i.test(clause.text) ? liftLast(clause) : undefined);
  const unkept = isFuture || (word !== 'if' && word !== 'when') || isPlainlyAhead(clause) ? ({ kind: 'unkept', why: 'condition' } as const) : undefined;
  if (tidy(outside).text !== '') {
    if (!isWatched && !isChecked) return questions.isOrder(outside) ? undefined : unkept;
    if (!isPointer(outside)) clause.text = `${clause.text.replace(/\b(?:it|they)\b/i, '')} ${outside.text}`.trim();
  }
  if (/^(?:it|this|that) changes?$|^(?:[이그]거 |[이그]게 )?(?:바뀌|달라지)면$/i.test(tidy(clause).text) && !questions.previous()?.form)
    return { kind: 'create', read: 'last', rule: { kind: 'change' }, timing };
  const condition = readCondition(clause, questions);
  return condition ? wishFor(condition, { ...timing, ...(until && { until }) }) : unkept;
}

/** Lifts the end of a watch from a clause that may also say how long a limit must be passed. */
function liftLast(clause: Sentence): Timing['until'] {
  const words = /\bfor the (?:next|rest) .*|\b(?:to|over)night\b|오늘 ?밤\S*(?: 동안)?|밤새/i.exec(clause.text)?.[0] ?? '';
  const part = { ...clause, text: words };
  const until = liftWhile(part);
  clause.text = clause.text.replace(words, () => part.text);
  return until;
}

/** "Tell me when the sale starts" may be a question. These verbs are in none. */
const isPlainlyAhead = ({ text }: Sentence): boolean =>
  /\b(?:goes|exceeds|drops|crosses|rises|falls|spikes|reaches|passes|changes|becomes|comes? back|is back|ever)\b/i.test(text);

/** "Watch example.com". */
function asLookout(sentence: Sentence, questions: Questions): Wish | Unkept | undefined {
  const timing = liftTiming(sentence);
  const until = timing.until ?? liftWhile(sentence);
  if (!lift(tidy(sentence), frames.KEEP_AN_EYE) || /^(?:out|list|status)\b|\?|왜|는데/i.test(sentence.text)) return undefined;
  const isForChanges = lift(sentence, /\bfor (?:any )?changes\b|(?:변경|바뀌는지|바뀌는 ?거)(?: ?사항)?$/i) !== undefined;
  lift(sentence, /\bfor (?:anything (?:unusual|odd|weird)|anomalies|problems|issues|trouble)\b|이상 ?(?:징후|있는지|없는지)/i);
  const asked = isForChanges ? undefined : readLookout({ ...sentence }, questions);
  const condition = asked ?? (isForChanges || questions.form(sentence)?.subject.kind === 'resource' ? readCondition({ ...sentence, text: `${sentence.text} is changed` }, questions) : undefined);
  if (condition) return wishFor(condition, { ...timing, ...(until && { until }) });
  return questions.isOrder(sentence) ? undefined : { kind: 'unkept', why: 'condition' };
}

function asReport(sentence: Sentence, questions: Questions): Wish | Unkept | undefined {
  const whole = tidy(sentence).text;
  const news = lift(sentence, frames.ONLY_NEWS);
  const timing = liftTiming(sentence);
  if (!recurs(timing) || frames.ABOUT_THE_PAST.test(whole)) return undefined;
  const isScheduleFirst = /^(?:every|each|on |at |daily|weekly|monthly|weekdays|[a-z]+days|매|평일)/i.test(whole);
  const isSent = lift(tidy(sentence), frames.SEND) !== undefined || (/^(?:set ?up|create|schedule)\b/i.test(sentence.text) && lift(sentence, /^(?:set ?up|\w+)/i));
  const isShown = !isSent && lift(sentence, frames.SHOW) !== undefined;
  // "Requests every 5 minutes" and "traffic on weekdays" are questions, unless something else shows a schedule.
  const hasHour = timing.times !== undefined;
  const isNamed = /\b(?:every|each)\b|매[일주달월]|마다/i.test(whole) && timing.cycle !== undefined;
  const isPlain = isSent ? hasHour || !/^(?:check|do|run|i|we)\b.*\bweek(?:day|end)s\b|^(?!.*매).*(?:평일|주중)/i.test(whole) : news !== undefined || (hasHour && (isScheduleFirst || (isShown && (isNamed || /daily|평일/i.test(whole))))) || (isShown && (isPointer(sentence) || (isNamed && (isScheduleFirst || !!timing.weekdays || !!timing.monthDay))));
  if (!isPlain && !(isNamed && sentence.text !== '' && isPointer(sentence)) && !(timing.everyMs && isShown && /[가-힣]/.test(whole))) return undefined;

  if (timing.everyMs && !timing.until) timing.until = /\bfor the (?:next|rest)|night\b/i.test(sentence.text) ? liftLast(sentence) : undefined;
  for (const [words, period] of RELATIVE_PERIODS) sentence.text = sentence.text.replace(words, period);
  lift(tidy(sentence), REPORT_OF);
  const only = news?.added === undefined ? undefined : 'added';
  const rule: WatchRule = news ? { kind: 'change', ...(only && { only }) } : { kind: 'report' };
  const question = questions.form(sentence);
  if (isPointer(sentence)) return { kind: 'create', read: 'last', rule: question && news ? changeRule(question, only) : rule, timing };
  if (question && !isSent && !news && isAboutTrouble(question.form, sentence)) return undefined;
  if (question) return wishFor({ form: question.form, rule: news ? changeRule(question, only) : rule }, timing);
  const recipe = questions.recipe(sentence);
  if (recipe) return { kind: 'create', read: { recipe }, rule, timing };
  return (isSent || news || (isShown && hasHour)) && !questions.isOrder(sentence) ? { kind: 'unkept', why: 'question' } : undefined;
}

/** "Every night at 3 the site is slow" is a complaint. */
const isAboutTrouble = ({ of }: Form, { text }: Sentence): boolean => of === 'firstLook' && !/what|anything|있는지|없는지/i.test(text);
