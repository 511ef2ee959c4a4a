// Shows the values of fields: in a table, in a sentence, and summed up over many things.
import { formatDuration, type Language, type Locale } from '#libs/base';
import { label, valueLabel, type Field } from '#libs/forms';
import { formatCell, formatCount, type Cell, type Column } from '#libs/messages';
import type { FieldValue, ListedField } from '../things.ts';
import { capitalize } from '../words.ts';
import { singles } from './conditions.ts';
import { fieldOf, type Listing, type Row } from './rows.ts';

const UNKNOWN = { en: 'unknown', ko: '알 수 없음' };
export const NONE = { en: 'none', ko: '없음' };
/** A summary that is longer than this is left to the table. */
const MAX_SUMMARY_CHARS = 160;

type Shown = Field & Pick<ListedField<never, unknown>, 'say' | 'format'>;

export function toColumn(field: Shown, language: Language): Column {
  return { label: capitalize(label(field, language)), kind: kindOf(field) };
}

function kindOf(field: Shown): Column['kind'] {
  if (field.say ?? field.format) return 'text';
  if (field.type === 'time') return 'time';
  return field.unit === undefined || field.unit === 'seconds' ? 'text' : field.unit;
}

export function toCell({ resource }: Listing, { thing, values }: Row, name: string, language: Language): Cell {
  const field = fieldOf(resource, name);
  const value = values.get(name);
  if (value === undefined) return kindOf(field) === 'time' ? null : UNKNOWN[language];
  return field.say?.(thing, language) ?? valueCell(field, value, language);
}

export function valueCell(field: Shown, value: FieldValue, language: Language): Cell {
  const formatted = field.format?.(value, language);
  if (formatted !== undefined) return formatted;
  if (typeof value === 'number' && field.unit)
    return field.unit === 'seconds' ? formatDuration(value * 1_000, language) : value;
  const labels = singles(value).map((one) => valueLabel(field, one, language));
  return labels.length > 0 ? labels.join(', ') : null;
}

export function isCode({ resource }: Listing, name: string): boolean {
  return fieldOf(resource, name).introduceCode !== undefined;
}

/** The commands that a thing has in these fields. */
export function codeOf(listing: Listing, { values }: Row, names: string[]): string[] {
  return names.filter((name) => isCode(listing, name)).flatMap((name) => singles(values.get(name) ?? null).map(String));
}

/** A field of one thing as text. A time names its time zone, since no table's footer does. */
export function toText(listing: Listing, row: Row, name: string, { language, timezone }: Locale): string {
  if (!row.values.has(name)) return UNKNOWN[language];
  const cell = toCell(listing, row, name, language);
  if (cell === null || cell === '') return NONE[language];
  const kind = kindOf(fieldOf(listing.resource, name));
  return formatCell(cell, kind, timezone) + (kind === 'time' ? ` (${timezone})` : '');
}

/**
 * Sums a field up: "active 284, paused 8", or for times the next or the latest. Returns undefined if the values are too
 * many to take in.
 */
export function summarize(listing: Listing, rows: Row[], name: string, locale: Locale): string | undefined {
  const field = fieldOf(listing.resource, name);
  const { language } = locale;
  if (field.type === 'time') {
    const now = Date.parse(listing.api.run.asOf);
    const distance = ({ values }: Row): number => (Date.parse(String(values.get(name))) - now) * (field.ahead ? 1 : -1);
    const [nearest] = rows.filter((row) => distance(row) >= 0).sort((a, b) => distance(a) - distance(b));
    const which = field.ahead ? { en: 'next', ko: '가장 이른 것은' } : { en: 'latest', ko: '가장 최근은' };
    return nearest && `${which[language]} ${toText(listing, nearest, name, locale)}`;
  }
  const alike = [...Map.groupBy(rows, (row) => toText(listing, row, name, locale))];
  const counts = alike.sort(([, a], [, b]) => b.length - a.length).map(([text, { length }]) => ({ text, length }));
  // A count after a value that may end in a number, as an address or a version does, would read as a part of it.
  const isNamed = field.type === 'flag' || (field.values !== undefined && !field.open && field.type !== 'number');
  const summary = counts
    .map(({ text, length }) => {
      if (isNamed) return `${text} ${formatCount(length)}`;
      return counts.length === rows.length ? text : `${text} (${formatCount(length)})`;
    })
    .join(', ');
  return summary.length <= MAX_SUMMARY_CHARS ? summary : undefined;
}
