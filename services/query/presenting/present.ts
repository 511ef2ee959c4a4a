import { counted, isRecord, type Locale } from '#libs/base';
import { formatCell, isNumeric, type Answer, type Cell, type Column, type Table } from '#libs/messages';
import { namesIdentifier, toSnakeCase } from './field-names.ts';

const MAX_HEADLINE_CHARS = 300;
const MAX_COLUMNS = 40;
const MAX_DEPTH = 3;
/** An object with more keys than this probably has data as its keys, such as host names. It reads better as a table. */
const MAX_FACTS = 12;
/** The most values that are shown. A value takes far more memory in an answer than it does as JSON. */
const MAX_VALUES = 500_000;
/**
 * A value's label repeats all its parent keys. So this many characters of keys count as one more value in `MAX_VALUES`.
 */
const KEY_CHARS_PER_VALUE = 50;
/** A mostly empty table is shown as a list. This is the highest allowed ratio of all cells to filled cells. */
const MAX_CELLS_PER_VALUE = 10;
/** A longer headline becomes a paragraph, because the audit log stores every headline. */
const MAX_LEAD_CHARS = 4_000;

const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;
const UNIT = /_(bytes|percent)$/;
const NESTING = ' › ';
const PLAIN_NAME = /^\p{L}[\p{L}\d_ ]*$/u;

const YES = { en: 'yes', ko: '예' };
const NO = { en: 'no', ko: '아니요' };
const RESULT = { en: 'Result', ko: '조회 결과' };
const TOO_LARGE = {
  en: "The result has more than 500,000 values, too many to show. Ask for a summary; the result's data (--json) is whole.",
  ko: '결과 값이 500,000개를 넘어 표시할 수 없습니다. 요약을 요청해 주세요. 전체는 결과의 data(--json)에 있습니다.',
};

type Fields = Record<string, unknown>;

/** Turns any value that a program returned into an answer. Only this code, and no model, formats its figures. */
export function present(value: unknown, locale: Locale): Answer {
  if (valuesIn(value, 0) > MAX_VALUES) return { headline: TOO_LARGE[locale.language] };
  const answer = layOut(value, locale);
  const { headline, paragraphs = [] } = answer;
  if (headline.length <= MAX_LEAD_CHARS) return answer;
  return { ...answer, headline: RESULT[locale.language], paragraphs: [headline, ...paragraphs] };
}

function valuesIn(value: unknown, keyChars: number): number {
  const own = 1 + Math.floor(keyChars / KEY_CHARS_PER_VALUE);
  if (Array.isArray(value)) return value.reduce((sum: number, item) => sum + valuesIn(item, 0), own);
  if (!isRecord(value)) return own;
  return Object.keys(value).reduce((sum, key) => sum + valuesIn(value[key], keyChars + key.length), own);
}

function layOut(value: unknown, locale: Locale): Answer {
  const { language } = locale;
  if (value === undefined || value === null || value === '') {
    return {
      headline: { en: 'The program returned nothing.', ko: '프로그램이 아무 값도 반환하지 않았습니다.' }[language],
    };
  }
  if (typeof value === 'string') return prose(value);
  if (Array.isArray(value)) return { headline: rowCount(value.length, locale), tables: [listTable(value, locale)] };
  if (!isRecord(value)) return { headline: formatCell(toCell(value, locale), 'count', locale.timezone) };

  const { headline, ...rest } = value;
  const lead = typeof headline === 'string' && headline.trim() !== '' ? prose(headline) : undefined;
  const parts: Parts = { facts: [], tables: [] };
  collect(lead ? rest : value, [], parts, locale);
  const { facts, tables } = parts;
  const [fact] = facts;
  if (!lead && fact && facts.length + tables.length === 1) return prose(`${fact.label}: ${fact.value}`);
  // A single table needs no title, because the headline says what the table holds.
  const titled = lead && tables.length === 1 ? tables.map((table) => ({ ...table, title: undefined })) : tables;
  return { ...(lead ?? { headline: RESULT[language] }), facts, tables: titled };
}

/** Makes the first line the headline, or only its first sentence if the line is too long. */
export function prose(text: string): Answer {
  const [first = '', ...rest] = text.trim().split('\n');
  const sentence = first.length > MAX_HEADLINE_CHARS ? /^.{1,300}?[.!?]\s/.exec(first)?.[0] : undefined;
  const headline = sentence ?? first;
  const body = [first.slice(headline.length), ...rest].join('\n').trim();
  return { headline: headline.trim(), paragraphs: body ? body.split(/\n\s*\n/) : [] };
}

type Parts = Required<Pick<Answer, 'facts' | 'tables'>>;

function collect(fields: Fields, path: string[], parts: Parts, locale: Locale): void {
  const entries = Object.entries(fields);
  const values = entries.map(([, value]) => value);
  const alike = values.every(isRecord) || values.every((value) => typeof value !== 'object');
  if (entries.length > MAX_FACTS && alike) {
    const unit = UNIT.exec(toSnakeCase(path.at(-1) ?? ''))?.[0] ?? '';
    const [keyLabel, valueLabel] = { en: ['item', 'value'], ko: ['항목', '값'] }[locale.language];
    const rows = entries.map(([key, value]) => ({
      [String(keyLabel)]: key,
      ...(isRecord(value) ? value : { [valueLabel + unit]: value }),
    }));
    // Keys that name their own units cannot share a column.
    if (!entries.some(([key]) => UNIT.test(toSnakeCase(key)))) {
      const table = listTable(rows, locale);
      parts.tables.push({ ...table, title: toLabel(path, table.columns[1]?.kind) || undefined });
      return;
    }
  }

  for (const [key, value] of entries) {
    const here = [...path, key];
    if (isRecord(value) && Object.keys(value).length > 0 && here.length < MAX_DEPTH)
      collect(value, here, parts, locale);
    else if (Array.isArray(value) && (value.length > MAX_FACTS || value.some(isRecord))) {
      const table = listTable(value, locale, key);
      const [first] = table.columns;
      const title = toLabel(here, first?.kind);
      parts.tables.push({ ...table, title: first?.label === title ? undefined : title });
    } else {
      const cells = [value].flat().map((item) => toCell(item, locale));
      const kind = columnKind(here, cells);
      const shown = cells.map((cell) => formatCell(cell, kind, locale.timezone)).join(', ');
      parts.facts.push({ label: toLabel(here, kind), value: shown || { en: 'none', ko: '없음' }[locale.language] });
    }
  }
}

function listTable(list: unknown[], locale: Locale, name?: string): Table {
  const valueKey = name ?? { en: 'value', ko: '값' }[locale.language];
  const rows = list.map((row) => flatten(isRecord(row) ? row : { [valueKey]: row }, locale));
  const keys = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const filled = rows.reduce((sum, row) => sum + row.size, 0);
  if (keys.length > MAX_COLUMNS || keys.length * rows.length > MAX_CELLS_PER_VALUE * filled) {
    return { columns: [{ label: valueKey, kind: 'text' }], rows: list.map((row) => [toCell(row, locale)]) };
  }
  return {
    columns: keys.map((key) => {
      const cells = rows.map((row) => row.get(key) ?? null);
      const kind = columnKind(key.split(NESTING), cells);
      return { label: toLabel(key.split(NESTING), kind), kind };
    }),
    rows: rows.map((row) => keys.map((key) => row.get(key) ?? null)),
  };
}

function flatten(fields: Fields, locale: Locale, prefix = '', depth = 1): Map<string, Cell> {
  return new Map(
    Object.entries(fields).flatMap(([key, value]): [string, Cell][] =>
      isRecord(value) && depth < MAX_DEPTH
        ? [...flatten(value, locale, prefix + key + NESTING, depth + 1)]
        : [[prefix + key, toCell(value, locale)]],
    ),
  );
}

function toCell(value: unknown, locale: Locale): Cell {
  if (typeof value === 'string' || typeof value === 'number') return value;
  if (typeof value === 'boolean') return (value ? YES : NO)[locale.language];
  if (Array.isArray(value))
    return value.map((item) => toCell(item, locale) ?? '–').join(value.some(isRecord) ? '; ' : ', ');
  if (!isRecord(value)) return null;
  return Object.entries(value)
    .map(([key, item]) => `${key}: ${toCell(item, locale) ?? '–'}`)
    .join(', ');
}

function columnKind(path: string[], cells: Cell[]): Column['kind'] {
  const filled = cells.filter((cell) => cell !== null);
  if (filled.length === 0) return 'text';
  if (filled.every((cell) => typeof cell === 'string' && INSTANT.test(cell))) return 'time';
  if (!filled.some(isNumeric)) return 'text';
  const [key = '', parent = ''] = path.map(toSnakeCase).toReversed();
  // In `{transfer_bytes: {today: 1, yesterday: 2}}` the parent names the unit.
  const unit = /(?:^|[_\s])(bytes|percent)$/.exec(key)?.[1] ?? UNIT.exec(parent)?.[1];
  if (unit === 'bytes' || unit === 'percent') return unit;
  // SQL gives its decimals as text. Whole numbers in text are codes and ids.
  const isAmount = filled.every(isNumeric) && filled.some((cell) => typeof cell === 'number' || cell.includes('.'));
  return isAmount && !namesIdentifier(key) ? 'count' : 'text';
}

/** Tidies names like `error_count`, but not data like `_dmarc.example.com`. Drops a unit that the cells show. */
function toLabel(path: string[], kind: Column['kind'] | undefined): string {
  const bare = (key: string): string => key.replace(UNIT, (unit) => (unit === `_${kind}` ? '' : unit));
  const pretty = (key: string): string => (PLAIN_NAME.test(key) ? bare(key).replaceAll('_', ' ') : key);
  return path.map(pretty).join(NESTING);
}

function rowCount(count: number, { language }: Locale): string {
  if (count === 0) return { en: 'Nothing was found.', ko: '해당하는 결과가 없습니다.' }[language];
  return { en: counted(count, 'row'), ko: `${count.toLocaleString('en')}건` }[language];
}
