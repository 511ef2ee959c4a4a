// Steps back from a period, for a comparison, and the grains that split one.
import type { Length, Step, Unit } from './period.ts';
import { length, lengthOrUnit } from './lengths.ts';
import { either, pattern, rule, same, words } from './parser.ts';

/** A step, with what its words imply when the message names no other period. */
export interface StepReading {
  step: Step;
  /** The period that the words name when nothing is compared: "전월 트래픽" is last month's. */
  past?: string;
  /** The period to step back from: "전월 대비" compares this month. */
  window?: string;
}

const one = (unit: Unit): Length => ({ count: 1, unit });

const BY_DAY: StepReading = { step: one('day'), window: 'today' };
const BY_WEEK: StepReading = { step: one('week'), window: 'this week' };
const BY_MONTH: StepReading = { step: one('month'), window: 'this month' };
const BY_QUARTER: StepReading = { step: { count: 3, unit: 'month' }, window: 'this quarter' };
const BY_YEAR: StepReading = { step: one('year'), window: 'this year' };

const unitBack = words<StepReading>({
  'hour|시간': { step: one('hour'), window: 'last hour', past: 'last hour' },
  'day|일|날': { ...BY_DAY, past: 'yesterday' },
  'weekend|주말': { step: one('week'), window: 'the weekend' },
  'week|주': { ...BY_WEEK, past: 'last week' },
  'month|월|달': { ...BY_MONTH, past: 'last month' },
  'quarter|분기': { ...BY_QUARTER, past: 'last quarter' },
  'year|년도?': { ...BY_YEAR, past: 'last year' },
});

const previous = either<StepReading>(
  rule`(the )?(prev(ious)?|prior|preceding) ${unitBack}`(same),
  rule`(the)? ${unitBack} before( that)?`(same),
  // "전 시간" is all hours.
  rule`(그 |직|이)전|전(?! 시간) ${unitBack}`(same),
);

const back = either<StepReading>(
  rule`${previous}`(({ step, window }) => ({ step, window })),
  words({
    'yesterday|어제': BY_DAY,
    그저께: { ...BY_DAY, step: { count: 2, unit: 'day' } },
    'last week|(지난|저번) 주': BY_WEEK,
    'last month|(지난|저번) 달': BY_MONTH,
    'last quarter|지난 분기': BY_QUARTER,
    'last year|작년|지난 해': BY_YEAR,
  }),
  rule`${length} ago|earlier|before|전`((step) => ({ step })),
);

/** What stays the same, as the period that it implies. */
const alike = words({
  '(the )?same day|this day|같은 날짜?': 'today',
  '(the )?same (weekday|day of the week)|같은 요일|동요일': 'weekday',
  '(the )?same (time|hour)( of day)?|this time|(같은 요일 )?(같은|동일?) (시간대?|시각)|이 시간|이맘때': 'now',
  '(the )?same (period|window|hours|days|range|point|week|month)|(같은|동일) 기간|동기간?|동월': '',
});

function keeping(kept: string, { step, window }: StepReading): StepReading | undefined {
  const isDay = kept === 'today' || kept === 'weekday';
  if (isDay && step !== 'period' && step.unit === 'week')
    return { step, window: 'today', past: `${step.count * 7} days ago` };
  // A month or a year earlier is another day of the week.
  return kept === 'weekday' ? undefined : { step, window: kept || window };
}

/** Some words step back only where something is compared: "this month against last". */
const comparing = pattern(/(?<=\b(?:vs\.?|versus|against|than|compared (?:to|with)) )/, () => true);

export const step = either<StepReading>(
  previous,
  rule`(at|on|for|in|during)? ${alike} (of|as|,)? ${back}`(keeping),
  rule`${back} (at|on|의|,)? ${alike}`((reading, kept) => keeping(kept, reading)),
  // "지난주 오늘" and "a week ago today" are one day, but "어제 오늘" (yesterday, today) is two.
  rule`${back} 의? 오늘|today`((reading) =>
    reading.step !== 'period' && ['week', 'month', 'year'].includes(reading.step.unit)
      ? keeping('today', reading)
      : undefined,
  ),
  rule`(the )?((previous|prior|preceding) (period|window)|period before( that)?)`(() => ({ step: 'period' })),
  rule`(직전|이전|그 전|전) (기간|구간)`(() => ({ step: 'period' })),
  rule`${comparing} (last|before|(the )?(previous|prior)( one| 1)?)(?! [a-z\d])`(() => ({ step: 'period' })),
  rule`${comparing} (the )?(previous|prior|preceding) ${length}`((_, by) => ({ step: by })),
  rule`이전|직전(?=.{2,8}(대비|보다|비교)) ${length}`((by) => ({ step: by })),
  // Only the capitals tell these from words.
  pattern(/(wow|mom)/, (word) => (word === 'WoW' ? BY_WEEK : word === 'MoM' ? BY_MONTH : undefined)),
  rule`${length} earlier|prior`((by) => ({ step: by })),
  rule`(the)? ${length} before( that)?(?! \d)`((by) => ({ step: by })),
  rule`그 이?전 ${length}`((by) => ({ step: by })),
  words({
    'day[-\\s](over|on)[-\\s]day|dod': BY_DAY,
    'week[-\\s](over|on)[-\\s]week|w/w': BY_WEEK,
    'month[-\\s](over|on)[-\\s]month|m/m': BY_MONTH,
    'quarter[-\\s](over|on)[-\\s]quarter|qoq': BY_QUARTER,
    'year[-\\s](over|on)[-\\s]year|yoy': BY_YEAR,
  }),
);

export const GRAIN_UNITS: Partial<Record<Unit, string>> = { minute: 'm', hour: 'h', day: 'd', week: 'w', month: 'mo' };
const MAX_GRAIN_COUNT = 999;

function grainOf({ count, unit }: Length): string | undefined {
  if (unit === 'year') return grainOf({ count: count * 12, unit: 'month' });
  return GRAIN_UNITS[unit] && count <= MAX_GRAIN_COUNT ? count + GRAIN_UNITS[unit] : undefined;
}

export const grain = either<string>(
  rule`per|by( the)?|(for )?each ${lengthOrUnit} (buckets?|intervals?)?`(grainOf),
  rule`(in|at|with)? ${length} (buckets?|intervals?|bins?|steps?|increments?|resolution|granularity)|단위|간격|별|씩`(
    grainOf,
  ),
  words({
    'minute[-\\s]by[-\\s]minute|분 (별|단위|당)': '1m',
    'hourly|hour[-\\s]by[-\\s]hour|시간(대 별| 별| 단위|당)': '1h',
    'daily|day[-\\s]by[-\\s]day|(by|per) date|(일자?|날짜|일일) 별|일 단위|일간|(일|하루) 평균|하루에(?= (몇|얼마))':
      '1d',
    'weekly|week[-\\s]by[-\\s]week|주(차? 별| 단위|간 별)': '1w',
    'monthly|month[-\\s]by[-\\s]month|월 (별|단위)': '1mo',
    'quarterly|분기 (별|단위)': '3mo',
    'yearly|연도 별': '12mo',
    'over time|trend(s|line)?|time series|timeline|추이|추세|트렌드|시계열': 'auto',
  }),
);
