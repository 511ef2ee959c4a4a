// Presents what was measured: the figure, and then a table or a chart where one helps.
import { formatWindow, type Locale, type Phrase } from '#libs/base';
import { sayGrain } from '#libs/forms';
import { buildTable, type Answer, type Series, type Table } from '#libs/messages';
import { headline } from './headline.ts';
import { measureOf } from './plan.ts';
import { changeOf, type Entry } from './rank.ts';
import type { Measured } from './read.ts';
import { remarksOf } from './remarks.ts';
import { hasShares, isEmpty, isRanking } from './shape.ts';
import { formatFigure, kindOf, relativeChange, sayChange, sayGroup, sayKey, title } from './wording.ts';

const LABELS = {
  window: { en: 'Window', ko: '조회 구간' },
  compared: { en: 'Compared with', ko: '비교 구간' },
  before: { en: 'Compared period', ko: '비교 기간' },
  change: { en: 'Change', ko: '증감' },
  points: { en: 'Change in points', ko: '증감(%p)' },
  relative: { en: 'Change in %', ko: '증감률' },
  ofTotal: { en: 'Of the total', ko: '전체 대비' },
  time: { en: 'Time', ko: '시각' },
  from: { en: 'From', ko: '시작' },
  to: { en: 'To', ko: '끝' },
  average: { en: 'Average', ko: '평균' },
  peak: { en: 'Peak', ko: '최고치' },
  movers: { en: 'Biggest movers', ko: '변화가 큰 항목' },
} satisfies Record<string, Phrase>;

type Columns = Parameters<typeof buildTable<Entry>>[1];
type Fact = NonNullable<Answer['facts']>[number];

/** `scope` names what was read, such as "example.com" or "24 of 25 zones". */
export function presentMeasure(measured: Measured, scope: Phrase | undefined, locale: Locale): Answer {
  const { plan, groups, points } = measured;
  const { language, timezone } = locale;
  // An answer's evidence lists its windows, but does not say which of two is which.
  const windows = (plan.form.compare ? plan.windows : []).map((window, index) => ({
    label: (index === 0 ? LABELS.window : LABELS.compared)[language],
    value: formatWindow(window, timezone),
  }));
  const rows = groups ?? points ?? [];
  const answer = {
    headline: headline(measured, scope, locale),
    facts: windows,
    ...(!groups && !points && { exported: [tableOf(measured, [measured.total], locale)] }),
  };
  const paragraphs = remarksOf(measured).map((remark) => remark[language]);
  if (isEmpty(measured) && !plan.form.having?.length) return { ...answer, paragraphs };

  return {
    ...answer,
    paragraphs,
    facts: [...factsOf(measured, locale), ...windows],
    series: seriesOf(measured, locale),
    tables: rows.length > 0 ? [tableOf(measured, rows, locale)] : [],
  };
}

function factsOf(measured: Measured, locale: Locale): Fact[] {
  const { plan, total, groups, points = [], movers = [] } = measured;
  const { language } = locale;
  const { measures, asked, lead, rankedBy, form } = plan;
  // A leader is given as a part of this total.
  const isBesideLeader = (name: string): boolean =>
    name === rankedBy && hasShares(plan, name) && !form.compare && !form.count && !form.having?.length;
  const outsideHeadline = isRanking(measured)
    ? asked.filter((name) => !isBesideLeader(name))
    : asked.slice(total.before || lead === 'share' ? 1 : asked.length);
  const totals = outsideHeadline.flatMap((name) => {
    const measure = measureOf(measures, name);
    const figure = formatFigure(measure, total.figures[name]);
    const value = total.before ? `${figure}, ${sayChange(plan, total, name, language)}` : figure;
    const label = groups
      ? { en: `${title(measure, 'en')} overall`, ko: `전체 ${title(measure, 'ko')}` }[language]
      : title(measure, language);
    return total.figures[name] === null ? [] : { label, value };
  });

  const heightOf = ({ figures }: Entry): number => figures[lead] ?? 0;
  const peaks = points.toSorted((a, b) => heightOf(b) - heightOf(a)).slice(0, groups ? 0 : 1);
  const moved = movers.map((entry) => `${sayGroup(measured, entry, locale)} ${sayChange(plan, entry, lead, language)}`);
  return [
    ...totals,
    ...averageOf(measured, locale),
    ...peaks
      .filter((peak) => heightOf(peak) > 0)
      .map((peak) => ({
        label: LABELS.peak[language],
        value: `${formatFigure(measureOf(measures, lead), heightOf(peak))} (${sayGroup(measured, peak, locale)})`,
      })),
    ...(moved.length > 0 ? [{ label: LABELS.movers[language], value: moved.join(', ') }] : []),
  ];
}

/** The average interval. One that the window covers only in part would pull it down. */
function averageOf({ plan, grain, groups, points = [] }: Measured, { language }: Locale): Fact[] {
  const measure = measureOf(plan.measures, plan.lead);
  const figures = points.flatMap(({ partial, figures: { [plan.lead]: figure } }) => (partial ? [] : (figure ?? [])));
  if (
    !grain ||
    groups ||
    figures.length < 2 ||
    measure.per ||
    measure.perSecond ||
    measure.unit === 'ms' ||
    measure.of.kind === 'level'
  )
    return [];
  const average = figures.reduce((sum, figure) => sum + figure, 0) / figures.length;
  const value = formatFigure(measure, measure.unit === 'count' && average >= 100 ? Math.round(average) : average);
  return [{ label: `${LABELS.average[language]} (${sayGrain(grain)[language]})`, value }];
}

function tableOf({ plan, total, groups }: Measured, rows: Entry[], { language }: Locale): Table {
  const {
    dataset,
    measures,
    lead,
    form: { by = [], compare },
  } = plan;
  const titled = (words: Phrase): Phrase => ({ en: title(words, 'en'), ko: title(words, 'ko') });
  const keys: Columns = by.map((name, index) => [
    titled(dataset.fields[name] ?? dataset),
    (row) => sayKey(plan, name, row.keys[index] ?? '', language),
  ]);

  const leading = measureOf(measures, lead);
  const whole = total.figures[lead];
  const beside: Columns = [];
  if (compare) {
    const isRate = leading.unit === 'percent';
    beside.push([LABELS.before, (row) => row.before?.[lead], kindOf(leading)]);
    beside.push([
      isRate ? LABELS.points : LABELS.change,
      (row) => changeOf(row, lead),
      isRate ? 'count' : kindOf(leading),
    ]);
    if (!isRate) beside.push([LABELS.relative, (row) => relativeChange(leading, row, lead), 'percent']);
  } else if (groups && whole && hasShares(plan, lead)) {
    beside.push([LABELS.ofTotal, (row) => ((row.figures[lead] ?? 0) / whole) * 100, 'percent']);
  }
  const figures = Object.entries(measures).flatMap(([name, measure]): Columns => [
    [titled(measure), (row) => row.figures[name], kindOf(measure)],
    ...(name === lead ? beside : []),
  ]);
  const [{ from, to }] = plan.windows;
  const window: Columns = [
    [LABELS.from, () => from, 'time'],
    [LABELS.to, () => to, 'time'],
  ];
  const time: Columns = by.length > 0 ? [] : plan.form.grain ? [[LABELS.time, ({ at }) => at, 'time']] : window;
  return buildTable(rows, [...time, ...keys, ...figures], language);
}

/** A line for each group, or else for each measure that was named. */
function seriesOf(measured: Measured, locale: Locale): Series[] {
  const { plan, grain, groups = [], points } = measured;
  const { measures, lead, asked, form } = plan;
  const { language } = locale;
  if (!grain) return [];
  const line = (name: string, entries: Entry[], group?: string): Series => {
    const measure = measureOf(measures, name);
    const pointsOf = (side: 'figures' | 'before'): Series['points'] =>
      entries.flatMap(({ at = '', [side]: figures }) => {
        const value = figures?.[name];
        return typeof value === 'number' ? { at, value } : [];
      });
    return {
      title: `${title(measure, language)}, ${sayGrain(grain)[language]}`,
      group,
      kind: kindOf(measure),
      points: pointsOf('figures'),
      ...(form.compare && { compared: { title: LABELS.before[language], points: pointsOf('before') } }),
    };
  };
  const lines = points
    ? (form.show && lead !== 'share' ? asked : [lead]).map((name) => line(name, points))
    : groups.map((group) => line(lead, group.points ?? [], sayGroup(measured, group, locale)));
  return lines.filter((each) => each.points.length > 0);
}
