// Lifts the words that say when a watch runs: "weekdays at 8:30 London time", "매달 1일에", "until Friday".
import { isTimezone } from '#libs/base';
import { ZONES } from '#libs/forms';
import {
  CLOCK,
  DAY,
  daysIn,
  KOREAN_DAYS,
  KOREAN_PART,
  MORE_DAYS,
  PART,
  readClock,
  usualTime,
  type TimeOfDay,
} from './clock.ts';
import { liftUntil, type Moment } from './ends.ts';
import { DAY_MS, HOUR_MS, LENGTH, lengthMs } from './lengths.ts';
import { lift, pattern, source, type Groups, type Sentence } from './sentence.ts';

/** What was said about a schedule. What was not said is absent, so that an edit leaves it as it is. */
export interface Timing {
  everyMs?: number;
  cycle?: 'day' | 'week' | 'month';
  weekdays?: number[];
  skippedDays?: number[];
  monthDay?: number | 'last';
  times?: TimeOfDay[];
  /** Set when `times` is a guess, as for "every morning" and "at 3". */
  isTimeAssumed?: true;
  timezone?: string;
  until?: Moment;
}

const ZONE = `(?:${Object.values(ZONES)
  .map(({ said }) => said.replaceAll(/(?<=[가-힣]) /g, ' ?'))
  .join('|')}|[a-z]+/[a-z_]+)`;

const HOUR = source`\d\d?(?: o'?clock)?(?![\w%:.가-힣]| (?:min|hour|day|percent))`;
const TIMES = pattern`(?<![\w:.])(?:(?:\b(?:at|by|around|to)|@) ?(?<times>(?:${CLOCK}|${HOUR})(?:(?:,| and| &)(?: at)? (?:${CLOCK}|${HOUR}))*)|
  (?<times>${CLOCK}(?:(?:,| and| &|이?랑|하고|[와과]| (?=오후|저녁|밤)) ?${CLOCK})*))(?: sharp| in the (?<part>${PART})|쯤|마다)?(?:에|으?로)?`;
const STATED_ZONE = pattern`(?:\bin |\(|(?<![a-z/]))(?<zone>${ZONE})(?![a-z])\)?(?: ?기준)?(?:으로|로)?`;

/** Each phrase, and what it says. The first that matches is lifted, and then the others are tried on what is left. */
const PHRASES: [RegExp, (groups: Groups) => Timing][] = [
  [
    pattern`\b(?:not on|except(?: on)?|skip(?:ping)?|excluding|no) (?:the )?(?<days>weekends?|${DAY}s?${MORE_DAYS})\b|
      (?<days>주말|[${KOREAN_DAYS}]요일)(?:[은엔]|에는)? ?(?:빼고|빼줘|제외(?:하고|해줘)?|말고(?! ?\S*(?:요일|평일))|안 ?보내도 ?돼요?)`,
    ({ days = '' }) => ({ skippedDays: daysIn(days) }),
  ],
  [
    pattern`\b(?:(?:on|at) )?(?:the )?(?:(?<day>first|last|start|beginning|end|\d\d?(?:st|nd|rd|th))(?: day)? of (?:each|every|the) month|
      (?:every month|each month|monthly),? on the (?<day>first|last|\d\d?(?:st|nd|rd|th))(?: day)?|every (?<day>\d\d?(?:st|nd|rd|th))(?! [a-z]*(?:day|week|hour)))\b|
      매 ?[달월] ?(?<day>\d\d?일|말일?|마지막 ?날|첫 ?날|초)(?:에|마다|로)?|(?<day>월말|월초)마다`,
    ({ day = '' }) => ({
      cycle: 'month',
      monthDay: /last|end|말|마지막/i.test(day) ? 'last' : Number.parseInt(day) || 1,
    }),
  ],
  [
    pattern`\b(?:only )?(?:(?:(?:every|each) week|weekly),? (?:on )?(?<days>${DAY}s?${MORE_DAYS})|
      (?:every|each|on) (?<days>mon(?:day)?(?:-| to | through )fri(?:day)?)|(?<days>mon(?:day)?(?:-| to | through )fri(?:day)?)|
      (?:every|each) (?<days>(?:week|work|working |business )day|weekend|${DAY}${MORE_DAYS})|
      (?:on )?(?<days>(?:week|work|working |business )days|weekends|${DAY}s${MORE_DAYS})|(?<days>weekday|${DAY})(?= (?:${PART})s))
      (?: (?<part>${PART})s?)?(?: only)?\b|
      매주 ?(?<days>[${KOREAN_DAYS}](?:요일|욜)?(?:(?:[ ,/·]|이?랑 |[와과] |, )?[${KOREAN_DAYS}](?:요일|욜)?)*)(?:에|마다|로)?(?![가-힣])|
      (?<days>[${KOREAN_DAYS}]요일)(?: (?<part>${KOREAN_PART}))?마다|(?<days>[${KOREAN_DAYS}]요일)(?= .{0,8}[시반분]마다)|(?<![가-힣])(?<days>월수금|화목)(?![가-힣])|(?<days>평일|주중|월~금)(?:에만|마다|만|에|엔)?(?:으로|요)?|(?<days>주말)(?:마다|에만)`,
    ({ days = '', part }) => ({ cycle: 'week', weekdays: daysIn(days), ...atPart(part) }),
  ],
  [
    pattern`\b(?:every|each) (?:single )?(?:day|(?<part>${PART}))\b|\bonce a day\b|매일(?:매일)?|날마다|(?=(?:(?:${KOREAN_PART}) )?\d\d?시(?: 반)?마다)|하루에? ?한 ?번씩?|(?<part>${KOREAN_PART})마다`,
    ({ part }) => ({ cycle: 'day', ...atPart(part) }),
  ],
  [
    pattern`\b(?:every|each|once a) week\b|매주(?: 한 ?번씩?)?|(?:일주일|주)에? ?(?:한 ?번|1회)씩?`,
    () => ({ cycle: 'week' }),
  ],
  [pattern`\b(?:every|each|once a) month\b|매[달월](?: 한 ?번씩?)?|한 ?달에 ?한 ?번씩?`, () => ({ cycle: 'month' })],
  [
    pattern`\b(?:every|each|once an?) (?<length>${LENGTH}|minute|hour|half hour)\b(?: on the hour)?|
      (?:매 ?)?(?<length>${LENGTH}) ?(?:마다|간격으로|주기로|에 ?한 ?번씩?)|매 ?(?<length>시간?|분)(?:마다| 정각에?)?(?![가-힣])`,
    ({ length = '' }) => (lengthMs(length) === DAY_MS ? { cycle: 'day' } : { everyMs: lengthMs(length) }),
  ],
  // Before a noun, "daily" asks for a figure by day, unless that noun is the report itself.
  [
    pattern`\b(?:an? (?=\w+ (?:report|digest|summary|update)\b))?(?<adverb>hourly|daily|nightly|weekly|monthly)
      (?:(?<!monthly) (?:report|digest|summary|update) (?:of|on|with|for)\b|(?<=\ban? (?:daily|weekly))(?= \w+ (?:report|summary) (?:for|on|of)\b)|(?= ?$| ?[,:.!?@]| (?:at|on|to|in|here|until|instead|send|post|dm|run|check|\d\d?(?::| ?[ap]m))\b))`,
    ({ adverb = '' }) => ADVERBS[adverb.toLowerCase()] ?? {},
  ],
];

const ADVERBS: Record<string, Timing> = {
  hourly: { everyMs: HOUR_MS },
  daily: { cycle: 'day' },
  nightly: { cycle: 'day', ...atPart('night') },
  weekly: { cycle: 'week' },
  monthly: { cycle: 'month' },
};

export const recurs = ({ cycle, everyMs }: Timing): boolean => cycle !== undefined || everyMs !== undefined;

/** Lifts a schedule. A time with no recurrence is left alone, since it belongs to the question, unless `isEdit`. */
export function liftTiming(sentence: Sentence, isEdit = false): Timing {
  const timing: Timing = {};
  const until = liftUntil(sentence);
  for (const [phrase, says] of PHRASES) {
    const groups = lift(sentence, phrase);
    // "Every day, weekdays only": the narrower phrase came first, and stays.
    if (groups) Object.assign(timing, { ...says(groups), ...timing });
  }
  if (isEdit) {
    const { days, monthDay } = lift(sentence, ONE_DAY) ?? {};
    if (days) Object.assign(timing, { cycle: 'week', weekdays: daysIn(days) });
    if (monthDay) Object.assign(timing, { cycle: 'month', monthDay: Number(monthDay) });
  }
  if (timing.cycle || isEdit) Object.assign(timing, liftTimes(sentence, timing));
  return { ...timing, ...(until && { until }) };
}

const ONE_DAY = pattern`\b(?:on |to )?(?:(?<days>${DAY}${MORE_DAYS})|the (?<monthDay>\d\d?)(?:st|nd|rd|th))\b|(?<days>[${KOREAN_DAYS}]요일)(?:에|로)?`;
const LONE_PART = pattern`\bin the (?<part>${PART})\b|(?<!오늘 |어제 |전날 |[가-힣])(?<part>${KOREAN_PART})(?:에|으로)?(?![가-힣])`;

function liftTimes(sentence: Sentence, { times: [usual] = [] }: Timing): Timing {
  const { times, part } = lift(sentence, TIMES) ?? {};
  const timezone = liftZone(sentence);
  const zone = timezone === undefined ? {} : { timezone };
  if (times === undefined) return { ...(usual ? {} : atPart(lift(sentence, LONE_PART)?.part)), ...zone };
  const near = usualTime(part) ?? usual;
  const read = times.match(new RegExp(`${CLOCK}|\\d+`, 'gi'))?.map((each) => readClock(each, near)) ?? [];
  const isGuess = read.some((each) => each.isGuess) || undefined;
  return { times: read.map(({ time }) => time), isTimeAssumed: isGuess, ...zone };
}

function liftZone(sentence: Sentence): string | undefined {
  const said = STATED_ZONE.exec(sentence.text)?.groups?.zone ?? '';
  const named = Object.values(ZONES).find((zone) =>
    new RegExp(`^(?:${zone.said.replaceAll(' ', '')})$`, 'i').test(said.replaceAll(' ', '')),
  );
  const timezone = named?.iana ?? (said.includes('/') && isTimezone(said) ? said : undefined);
  if (timezone) lift(sentence, STATED_ZONE);
  return timezone;
}

function atPart(part: string | undefined): Timing {
  const time = usualTime(part);
  return time ? { times: [time], isTimeAssumed: true } : {};
}
