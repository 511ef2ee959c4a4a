// Reads a request for an answer on a schedule: "every Monday 9am post last week's traffic here".
import type { Form, WatchRule } from '#libs/messages';
import { DAY } from './clock.ts';
import { changeRule } from './conditions.ts';
import { liftLast } from './ends.ts';
import * as frames from './frames.ts';
import { isPointer, type Questions } from './question.ts';
import { wishFor, type Unkept, type Wish } from './request.ts';
import { lift, pattern, tidy, type Sentence } from './sentence.ts';
import { liftTiming, recurs, type Timing } from './timing.ts';

/** A schedule's "the day before" is the run's "yesterday". */
const RELATIVE_PERIODS: [RegExp, string][] = [
  [
    /\b(?:the )?(?:previous|prior) day(?='s)|(?<=\b(?:for|from) )the (?:(?:previous|prior) day|day before)/i,
    'yesterday',
  ],
  [/\b(?:the )?(?:previous|prior) (?=week|month)(?<!(?:vs|with|to|against) [\w ]+)/i, 'last '],
  [/\b(?:the|that) (?=(?:week|month)'s)/i, 'this '],
  [/\b(?:the|that) day's/i, "today's"],
  [/(?<![가-힣])전[날일](?! ?(?:대비|비교|보다|이?랑))/, '어제'],
  [/(?<![가-힣])(?:당일|그 ?날)/, '오늘'],
  [/(?<![가-힣])전(?=[주달](?! ?(?:대비|비교|보다|이?랑)))/, '지난'],
  [/(?<![가-힣])(?:그|한) ?주(?:간|의)?(?![가-힣])/, '이번 주'],
];
const REPORT_OF = pattern`^(?:an? )?(?:report|digest|summary|list) (?:of|on|with|for)\b|\bdigest\b|^an? chart of\b|(?<!월간 |월별 )(?:리포트|보고서)[을를로]?$`;

/** "Weekly traffic" is a figure by week. A list or a split has no such steps, so its "weekly" is how often it comes. */
const PERIODICAL = pattern`^(?:an? )?(?:(daily|weekly|monthly) (?=list of\b)|(weekly|monthly) (?=(?:\S+ ){1,3}(?:split|digest|roundup)\b|.+, (?:on )?${DAY}s\b))(?!.*(?:\?|\b(?:last|past|since|this)\b))`;
const CYCLES: Record<string, string> = { daily: 'day', weekly: 'week', monthly: 'month' };
/** "Every Monday traffic drops" tells of something, and orders nothing. */
const STATEMENT = pattern`\?|\b(?:is|are|was|were|we|it|there|has|have|(?:drop|dip|spike|jump|get|see|fail|slow|return|throw|break|time)s?|go(?:es)?)\b|[요다네어아함음임져려남됨림짐뜸튐나가지까해돼떠]$`;

/** What a message has that may show it to ask for a schedule. */
interface Signs {
  whole: string;
  timing: Timing;
  verb: 'send' | 'show' | undefined;
  isPointer: boolean;
}

/** "Requests every 5 minutes" and "traffic on weekdays" are questions. One of these must show that a schedule is meant. */
function asksForSchedule({ whole, timing, verb, isPointer }: Signs): boolean {
  const { times, cycle, everyMs, weekdays, monthDay, until } = timing;
  const isNamed = cycle !== undefined && /\b(?:every|each)\b|매[일주달월]|마다/i.test(whole);
  const isFirst = /^(?:every|each|on |at |daily|weekly|monthly|[a-z]+days|매|평일|월수금|화목)/i.test(whole);
  const isSetApart =
    /, (?:every|each|daily|weekly|[a-z]+days)\b|^[^:]*(?:every|each) [a-z ]+:|\bdigest\b/i.test(whole) &&
    !whole.endsWith('?') &&
    (!!times || /\b(?:every|each)\b/i.test(whole));
  const isKorean = /[가-힣]/.test(whole);
  if (
    verb === 'send' &&
    !isNamed &&
    !times &&
    !everyMs &&
    !isPointer &&
    /^(?:can|could|may|i|we|run|do|check)\b/i.test(whole)
  )
    return false;
  if (verb === 'send') return isNamed || !!times || !weekdays || /^(?:send|post|dm)\b|올려|보내/i.test(whole);
  if (until && everyMs) return true;
  if (isSetApart || (isNamed && isPointer && (verb !== 'show' || !!times || !!weekdays || isKorean))) return true;
  if (times && (isFirst || (isKorean && isNamed && !whole.endsWith('?')))) return true;
  const isDated = isNamed && !!(weekdays ?? monthDay);
  if (verb !== 'show')
    return isDated && (isFirst || /of (?:each|every) month(?::|$)|매주 \S+$/i.test(whole)) && !STATEMENT.test(whole);
  if (isNamed && /한 ?번씩? 알려/.test(whole)) return true;
  return everyMs
    ? isKorean && /마다.*알려/.test(whole)
    : (!!times && (isNamed || /daily|평일/i.test(whole))) || (isNamed && (isFirst || !!weekdays || !!monthDay));
}

/** `isPlaced` says that the message named where to post, which no question does. */
export function asReport(sentence: Sentence, questions: Questions, isPlaced: boolean): Wish | Unkept | undefined {
  sentence.text = tidy(sentence).text.replace(
    PERIODICAL,
    (_, ofList?: string, ofOther?: string) => `every ${CYCLES[(ofList ?? ofOther ?? '').toLowerCase()]} send `,
  );
  const whole = sentence.text;
  const news = lift(sentence, frames.ONLY_NEWS);
  const timing = liftTiming(sentence);
  if (!recurs(timing) || frames.ABOUT_THE_PAST.test(whole)) return undefined;
  const isSent =
    !!(lift(tidy(sentence), frames.SEND) ?? lift(sentence, /^(?:set ?up|create)\b/i)) || !!news || isPlaced;
  const verb = isSent ? 'send' : lift(sentence, frames.SHOW) && 'show';
  if (isSent) lift(tidy(sentence), frames.SHOW);
  if (!verb && tidy(sentence).text === '') return undefined;
  if (!asksForSchedule({ whole, timing, verb, isPointer: isPointer(sentence) })) return undefined;

  if (timing.everyMs && !timing.until && /\bfor the (?:next|rest)|\btonight\b/i.test(sentence.text))
    timing.until = liftLast(sentence);
  for (const [words, period] of RELATIVE_PERIODS) sentence.text = sentence.text.replace(words, period);
  // "A weekly traffic report for example.com" is its traffic.
  sentence.text = tidy(sentence).text.replace(
    /^(?:an? )?(?:(?:daily|weekly) )?(.+?) (?:report|summary) (?=for|on|of)/i,
    (named, what: string) => (/monthly/i.test(named) ? named : `${what} `),
  );
  lift(sentence, REPORT_OF);
  const only = news?.added === undefined ? undefined : 'added';
  const question = questions.form(sentence);
  const rule: WatchRule = !news ? { kind: 'report' } : question ? changeRule(question, only) : { kind: 'change', only };
  if (isPointer(sentence)) return { kind: 'create', read: 'last', rule, timing };
  if (question && isGrain(timing, question.form)) return undefined;
  // A time of day that is left over was meant for the schedule.
  if (question?.form.window?.startsWith('around')) return { kind: 'unkept', why: 'question' };
  if (question)
    return !isSent && isAboutTrouble(question.form, sentence)
      ? undefined
      : wishFor({ form: question.form, rule }, timing);
  const recipe = questions.recipe(sentence);
  if (recipe) return { kind: 'create', read: { recipe }, rule, timing };
  const isOrdered = verb === 'show' || !STATEMENT.test(whole);
  const isPlain = isSent || (isOrdered && (timing.times ?? timing.weekdays ?? timing.monthDay));
  return isPlain && !questions.isOrder(sentence) ? { kind: 'unkept', why: 'question' } : undefined;
}

/** "Last week's visitors, daily" asks for a figure by day, since its period is longer than the step. */
function isGrain({ everyMs, cycle, times }: Timing, { window }: Form): boolean {
  if (window === undefined || times) return false;
  if (everyMs) return !/^(?:today|now|this hour|last (?:\d+ minutes|(?:1 )?hour))$/.test(window);
  return cycle === 'day' && /week|month|days|since/.test(window);
}

/** "Every night at 3 the site is slow" is a complaint. */
const isAboutTrouble = ({ of }: Form, { text }: Sentence): boolean =>
  of === 'firstLook' && !/what|anything|있는지|없는지/i.test(text);
