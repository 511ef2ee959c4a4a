// The sentences that answer a question about groups: which one leads, and how many there are.
import type { Phrase } from '#libs/base';
import { label, sayCondition } from '#libs/forms';
import { formatCount, formatPercent, type Condition } from '#libs/messages';
import { describing, particle } from '../korean.ts';
import { amount, capitalize, nouns, sayPart, type Nouns } from '../words.ts';
import { isByScope, measureOf, type Plan } from './plan.ts';
import { changeOf, type Entry } from './rank.ts';
import type { Measured } from './read.ts';
import { sayShare, type Setting } from './setting.ts';
import { hasShares } from './shape.ts';
import { formatFigure, sayChange, sayGroup } from './wording.ts';

const INTERVALS: Record<string, Phrase> = {
  '1h': { en: 'hour', ko: '시간대' },
  '1d': { en: 'day', ko: '날' },
  '1w': { en: 'week', ko: '주' },
  '1mo': { en: 'month', ko: '달' },
};
const INTERVAL = { en: 'interval', ko: '구간' };

/** The highest and the lowest. */
const EXTREMES = {
  count: [
    { en: 'most', ko: '많은' },
    { en: 'fewest', ko: '적은' },
  ],
  level: [
    { en: 'highest', ko: '높은' },
    { en: 'lowest', ko: '낮은' },
  ],
  bytes: [
    { en: 'largest', ko: '큰' },
    { en: 'smallest', ko: '작은' },
  ],
  change: [
    { en: 'biggest rise in', ko: '많이 늘어난' },
    { en: 'biggest fall in', ko: '많이 줄어든' },
  ],
} as const;

/** What one group is: a path, an hour, or a pair of values. */
function groupNouns({ plan: { form, dataset }, grain = '' }: Measured): Nouns {
  const [first, second] = (form.by ?? []).map((name) => nouns(dataset.fields[name] ?? dataset));
  if (!first || !second) return first ?? nouns(INTERVALS[grain] ?? INTERVAL);
  const both = `${first.one} and ${second.one}`;
  return { one: `pair of ${both}`, many: `pairs of ${both}`, ko: `${first.ko} · ${second.ko} 조합` };
}

/** "The path with the most requests on example.com is /: 10 of 40 (25.00%)." Undefined if it leads with nothing. */
export function leaderHeadline(setting: Setting, leader: Entry): Phrase | undefined {
  const { measured, place } = setting;
  const { plan, groups = [] } = measured;
  const { measures, rankedBy, lead, form } = plan;
  const isLow = form.order?.direction === 'asc';
  const isChange = rankedBy === 'change';
  const valueOf = (entry: Entry): number | null =>
    isChange ? changeOf(entry, lead) : (entry.figures[rankedBy] ?? null);
  const value = valueOf(leader);
  if (value === null || (isChange ? (isLow ? value >= 0 : value <= 0) : value === 0 && !isLow)) return undefined;

  const measure = measureOf(measures, isChange ? lead : rankedBy);
  const name = rankedBy === 'share' ? sayShare(plan) : { en: label(measure, 'en'), ko: label(measure, 'ko') };
  const scale = measure.unit === 'count' || measure.unit === 'bytes' ? measure.unit : 'level';
  const extreme = EXTREMES[isChange ? 'change' : scale][isLow ? 1 : 0];
  const figure = isChange
    ? { en: sayChange(plan, leader, lead, 'en'), ko: sayChange(plan, leader, lead, 'ko') }
    : sayPortion(measured, value);
  const { one, ko } = groupNouns(measured);
  const { having = [] } = form;
  const among = having.length > 0 ? `, among those with ${sayThresholds(plan)},` : '';
  const who = sayGroup(measured, leader, setting);
  const tie = groups.some((other) => other !== leader && valueOf(other) === value) ? TIED : { en: '', ko: '' };
  return {
    en: `The ${one} with the ${extreme.en} ${name.en}${place.en}${among} is ${who}: ${figure.en}.${tie.en}`,
    ko: `${place.ko}: ${among && `${describing(having, measures)}${ko} 중 `}${particle(name.ko, '이', '가')} 가장 ${extreme.ko} ${particle(ko, '은', '는')} ${who}이며, ${figure.ko}입니다.${tie.ko}`,
  };
}

const TIED = { en: ' It is tied with another.', ko: ' 값이 같은 항목이 더 있습니다.' };

/** A group's figure, and its part of the total where the groups add up to it. */
function sayPortion({ plan, total }: Measured, value: number): Phrase {
  const measure = measureOf(plan.measures, plan.rankedBy);
  const whole = total.figures[plan.rankedBy];
  const [figure, all] = [formatFigure(measure, value), formatFigure(measure, whole)];
  if (!whole || !hasShares(plan, plan.rankedBy)) return { en: figure, ko: figure };
  const share = formatPercent((value / whole) * 100);
  return { en: `${figure} of ${all} (${share})`, ko: `전체 ${all} 중 ${figure} (${share})` };
}

/** "3 of 25 zones have no requests", or "13 countries on example.com". */
export function countHeadline({ measured, place, conditions }: Setting): Phrase {
  const { plan, count = 0, isCountExact, members } = measured;
  const { having = [] } = plan.form;
  const things = groupNouns(measured);
  const counted =
    isByScope(plan) && members ? sayPart(count, members, things) + conditions : amount(count, things) + place.en;
  const has = sayThresholds(plan);
  const number =
    count === 0 && isCountExact ? '없습니다' : `${formatCount(count)}개${isCountExact ? '' : ' 이상'}입니다`;
  return {
    en: capitalize(
      `${isCountExact || count === 0 ? '' : 'at least '}${counted}${has && ` ${count === 1 ? 'has' : 'have'} ${has}`}.`,
    ),
    ko: `${place.ko}: ${describing(having, plan.measures)}${particle(things.ko, '은', '는')} ${number}.`,
  };
}

function sayThresholds(plan: Plan): string {
  return (plan.form.having ?? []).map((each) => sayThreshold(plan, each)).join(' and ');
}

/** "Over 1,000 requests", "no requests", or "5xx rate over 1%". */
function sayThreshold({ measures }: Plan, condition: Condition): string {
  const measure = measureOf(measures, condition.field);
  const { op, values, not } = condition;
  const name = label(measure, 'en');
  if (values[0] === 0 && !not && measure.adds && (op === 'is' || op === 'over'))
    return op === 'is' ? `no ${name}` : name;
  if (measure.unit !== 'count') return sayCondition(condition, measure, 'en');
  return `${sayCondition(condition, { en: '', ko: '' }, 'en').trim()} ${name}`;
}
