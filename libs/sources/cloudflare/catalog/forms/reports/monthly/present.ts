// Lays a monthly report out: the totals, the zones that moved most, and every zone's figures.
import type { Language, Phrase } from '#libs/base';
import { formatCell, formatCount, formatPercent, type Answer, type Column, type Table } from '#libs/messages';
import { LABEL, readableName, subjectName, toTables, type Columns } from '../../../kit/wording.ts';
import { sayMonth, type Month } from './month.ts';
import type { Figure } from './parts.ts';

export type Figures = Record<string, number | null>;
export type ZoneFigures = { zone: string; now: Figures; before: Figures | null };

export interface MonthlyData {
  /** The month, such as `2026-12`. */
  month: string;
  running: boolean;
  /** `from` is set on a figure that counts only the days from that date. A figure that could not be read is null. */
  totals: Record<string, { value: number | null; before: number | null; from?: string }>;
  /** Busiest first. */
  zones: ZoneFigures[];
  /** The zones whose requests changed most, in either direction. */
  movers: ZoneFigures[];
  coverage?: { read: string[]; failed: string[] };
}

const CHANGE = { en: 'Change', ko: '증감률' };
const UNITS: Partial<Record<Column['kind'], Phrase>> = {
  count: { en: 'count', ko: '건' },
  bytes: { en: 'bytes', ko: '바이트' },
  percent: { en: '%', ko: '%' },
};
const AS_CSV = {
  en: 'Reply "csv" to get every zone\'s figures as a file.',
  ko: '"csv"라고 답하면 존별 수치를 파일로 받을 수 있습니다.',
};

export function presentMonthly(
  data: MonthlyData,
  figures: Record<string, Figure>,
  month: Month,
  language: Language,
): Answer {
  const ofZones = Object.entries(figures).filter(([name]) => name in (data.zones[0]?.now ?? {}));
  const isCompared = data.zones.some(({ before }) => before);
  const before = sayMonth(month.start.minus({ months: 1 }));

  function columnsOf([name, figure]: [string, Figure], index: number): Columns<ZoneFigures> {
    const kind = kindOf(figure);
    const own: Columns<ZoneFigures> = [[figure, ({ now }) => now[name], kind]];
    if (!isCompared || index > 0) return own;
    return [
      ...own,
      [before, (zone) => zone.before?.[name], kind],
      [CHANGE, (zone) => growth(zone.now[name], zone.before?.[name]), 'percent'],
    ];
  }
  const zone: Columns<ZoneFigures> = [[LABEL.zone, (row) => readableName(row.zone)]];
  const zones = data.zones.length > 1 ? data.zones : [];
  const tables = [
    ...toTables(data.movers, [...zone, ...ofZones.slice(0, 1).flatMap(columnsOf)], language, {
      en: 'Biggest movers',
      ko: '증감이 큰 존',
    }),
    ...toTables(zones, [...zone, ...ofZones.flatMap(columnsOf)], language, { en: 'Every zone', ko: '존별 수치' }),
  ];

  return {
    headline: headline(data, figures, month, language),
    paragraphs: zones.length > 0 ? [AS_CSV[language]] : [],
    facts: Object.entries(figures).map(([name, figure]) => ({
      label: figure[language],
      value: sayTotal(figure, data.totals[name], language),
    })),
    tables,
    exported: [...totalsTable(data, figures, month, language), ...tables],
  };
}

/** The facts, with exact values. */
function totalsTable(
  { totals }: MonthlyData,
  figures: Record<string, Figure>,
  { start }: Month,
  language: Language,
): Table[] {
  const rows = Object.entries(figures).map(([name, figure]) => ({ figure, kind: kindOf(figure), ...totals[name] }));
  const columns: Columns<(typeof rows)[number]> = [
    [{ en: 'Figure', ko: '항목' }, ({ figure }) => figure[language]],
    [{ en: 'Unit', ko: '단위' }, ({ kind }) => UNITS[kind]?.[language]],
    [sayMonth(start), ({ value }) => value, 'count'],
    [sayMonth(start.minus({ months: 1 })), ({ before }) => before, 'count'],
    // A percentage changes by points, which this column does not hold.
    [CHANGE, ({ kind, value, before }) => (kind === 'percent' ? null : growth(value, before)), 'percent'],
  ];
  if (rows.some(({ from }) => from)) columns.push([{ en: 'Counted only from', ko: '집계 시작일' }, ({ from }) => from]);
  return toTables(rows, columns, language, { en: 'Totals', ko: '합계' });
}

function headline(
  { totals, coverage }: MonthlyData,
  figures: Record<string, Figure>,
  month: Month,
  language: Language,
): string {
  const soFar = month.isRunning ? { en: ' so far', ko: ' 현재까지' }[language] : '';
  const place = coverage && subjectName({ zones: coverage.read, failed: coverage.failed, host: null })[language];
  const known = Object.entries(figures).filter(([name]) => typeof totals[name]?.value === 'number');
  const said = known.slice(0, 2).map(([name, figure]) => {
    const { value = null, before = null, from } = totals[name] ?? {};
    const remark = from ? sayFrom(from)[language] : sayChange(figure, value, before, language);
    const label = figure[language].replace(/^[A-Z](?=[a-z])(?!orker)/, (first) => first.toLowerCase());
    return `${label} ${format(figure, value)}${remark ? ` (${remark})` : ''}`;
  });
  return `${[sayMonth(month.start)[language] + soFar, place].filter(Boolean).join(', ')}: ${said.join(', ')}.`;
}

function sayTotal(figure: Figure, total: MonthlyData['totals'][string] | undefined, language: Language): string {
  const { value = null, before = null, from } = total ?? {};
  if (value === null) return { en: 'not known', ko: '알 수 없음' }[language];
  if (from) return `${format(figure, value)} (${sayFrom(from)[language]})`;
  if (before === null) return format(figure, value);
  const [was, change] = [format(figure, before), sayChange(figure, value, before, language)];
  const compared = { en: `the month before: ${was}`, ko: `전월 ${was}` }[language];
  return `${format(figure, value)} (${[change, compared].filter(Boolean).join('; ')})`;
}

function sayFrom(date: string): Phrase {
  return { en: `only from ${date}`, ko: `${date}부터만` };
}

/** A percentage changes by points. Nothing can be said of growth from zero. */
function sayChange(
  figure: Figure,
  value: number | null,
  before: number | null,
  language: Language,
): string | undefined {
  if (value === null || before === null) return undefined;
  const sign = value > before ? '+' : '';
  if (kindOf(figure) === 'percent') return sign + formatCount(value - before) + { en: ' points', ko: '%p' }[language];
  const percent = growth(value, before);
  return percent === null ? undefined : sign + formatPercent(percent);
}

function growth(value: number | null | undefined, before: number | null | undefined): number | null {
  return typeof value === 'number' && before ? ((value - before) / before) * 100 : null;
}

function kindOf({ dataset, measure }: Figure): Column['kind'] {
  const unit = dataset.measures[measure]?.unit;
  return unit === 'bytes' || unit === 'percent' ? unit : 'count';
}

function format(figure: Figure, value: number | null): string {
  return formatCell(value, kindOf(figure), 'UTC');
}
