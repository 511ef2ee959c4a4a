// How the measure reader words a figure, a change and a group.
import { formatInstant, type Language, type Locale } from '#libs/base';
import { label, valueLabel, type Words } from '#libs/forms';
import { formatCell, formatCount, formatPercent, type Series } from '#libs/messages';
import { capitalize, nouns } from '../words.ts';
import type { ComputedMeasure } from './dataset.ts';
import { measureOf, type Plan } from './plan.ts';
import { changeOf, type Entry } from './rank.ts';
import type { Measured } from './read.ts';

export function title(words: Words, language: Language): string {
  return capitalize(label(words, language));
}

export function kindOf({ unit }: ComputedMeasure): Series['kind'] {
  return unit === 'seconds' ? 'count' : unit;
}

export function formatFigure(measure: ComputedMeasure, value: number | null | undefined): string {
  return formatCell(value ?? null, kindOf(measure), 'UTC') + (measure.unit === 'seconds' && value ? ' s' : '');
}

/** "1,200 requests", or "5xx rate of 1.20%". */
export function sayFigure(measure: ComputedMeasure, value: number | null | undefined, language: Language): string {
  const [name, figure] = [label(measure, language), formatFigure(measure, value)];
  if (language === 'ko') return `${name} ${figure}`;
  if (typeof value !== 'number') return `no known ${name}`;
  if (measure.perSecond) return `${figure} ${name}`;
  if (measure.unit !== 'count' || !name.endsWith('s')) return `${name} of ${figure}`;
  return `${figure} ${value === 1 ? nouns(measure).one : name}`;
}

/** The change as a percentage of the earlier figure. A change in a percentage is given in points instead. */
export function relativeChange(measure: ComputedMeasure, entry: Entry, name: string): number | null {
  const [change, before] = [changeOf(entry, name), entry.before?.[name] ?? 0];
  return change === null || before <= 0 || measure.unit === 'percent' ? null : (change / before) * 100;
}

/** "+1,200 (+12.00%)", or "-0.4 points". */
export function sayChange({ measures }: Plan, entry: Entry, name: string, language: Language): string {
  const measure = measureOf(measures, name);
  const [change, relative] = [changeOf(entry, name), relativeChange(measure, entry, name)];
  if (change === null) return { en: 'no known change', ko: '증감 알 수 없음' }[language];
  if (change === 0) return { en: 'no change', ko: '변화 없음' }[language];
  const sign = change > 0 ? '+' : '';
  if (measure.unit === 'percent') return sign + formatCount(change) + { en: ' points', ko: '%p' }[language];
  return sign + formatFigure(measure, change) + (relative === null ? '' : ` (${sign}${formatPercent(relative)})`);
}

export function sayKey({ dataset }: Plan, name: string, key: string, language: Language): string {
  const field = dataset.fields[name];
  if (key === '' || !field) return { en: '(none)', ko: '(없음)' }[language];
  return field.say?.(key)[language] ?? valueLabel(field, key, language);
}

/** A day goes by its date in the time zone that it follows, which need not be the asker's. */
export function sayGroup(
  { plan, grain = '', timezone: own }: Measured,
  { keys, at }: Entry,
  { language, timezone }: Locale,
): string {
  if (at !== undefined)
    return /[mh]$/.test(grain) ? formatInstant(at, timezone) : formatInstant(at, own ?? timezone).slice(0, 10);
  return keys.map((key, index) => sayKey(plan, plan.form.by?.[index] ?? '', key, language)).join(' · ');
}
