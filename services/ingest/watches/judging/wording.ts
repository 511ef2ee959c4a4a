// A watch in words: what it reads, and what it tells of.
import { clip, formatDuration, type Language, type Phrase } from '#libs/base';
import { sayForm } from '#libs/forms';
import { formatCell, type WatchDraft } from '#libs/messages';
import { figureOf, type Figure } from './figure.ts';
import { formOf } from './subject.ts';
import { MINUTE_MS } from './time.ts';

const MAX_READING_CHARS = 300;

/** Only a report, and a threshold on a total, reads the window that its form names. */
export function sayRead({
  read,
  rule,
  words,
  language,
}: Pick<WatchDraft, 'read' | 'rule' | 'words' | 'language'>): string {
  const { form, subject } = formOf(read) ?? {};
  if (!form || !subject) return clip(words, MAX_READING_CHARS);
  const hasOwnWindow =
    rule.kind === 'threshold'
      ? figureOf(read, rule).series !== undefined
      : rule.kind === 'anomaly' || (rule.kind === 'change' && subject.kind === 'resource');
  return sayForm(hasOwnWindow ? { ...form, window: undefined, grain: undefined } : form, subject, language);
}

export function sayFigure(value: number, { unit }: Pick<Figure, 'unit'>): string {
  if (unit === 'percent') return `${Number(value.toFixed(value < 1 ? 3 : 2))}%`;
  return unit === 'seconds' ? `${value} s` : formatCell(value, unit, 'UTC');
}

/** "over 2%", or "under 100 a minute". */
export function sayLimit(figure: Figure): Phrase {
  const { limit, series } = figure;
  const value = sayFigure(limit.value, figure);
  const side = limit.op === 'over' ? '초과' : '미만';
  if (!series?.adds) return { en: `${limit.op} ${value}`, ko: `${value} ${side}` };
  const per = series.stepMs === MINUTE_MS ? 'a minute' : `in ${formatDuration(series.stepMs, 'en')}`;
  return { en: `${limit.op} ${value} ${per}`, ko: `${formatDuration(series.stepMs, 'ko')}당 ${value} ${side}` };
}

/** What a watch tells of, such as "when over 2% for 5 minutes". */
export function sayRule({ read, rule }: Pick<WatchDraft, 'read' | 'rule'>): Phrase {
  switch (rule.kind) {
    case 'report':
      return { en: 'each time', ko: '매번' };
    case 'anomaly':
      return {
        en: 'when something is unusual: a figure at least doubles or halves',
        ko: '수치가 두 배 이상이나 절반 이하가 되는 이상이 생기면',
      };
    case 'change':
      if (rule.only === 'added') return { en: 'when something is added', ko: '새로 생기면' };
      return rule.only ? { en: 'when something is removed', ko: '없어지면' } : { en: 'when it changes', ko: '바뀌면' };
    case 'threshold': {
      const { en, ko } = sayLimit(figureOf(read, rule));
      const length = (language: Language): string => formatDuration(rule.forMs ?? 0, language);
      return rule.forMs
        ? { en: `when ${en} for ${length('en')}`, ko: `${length('ko')} 동안 ${ko}이면` }
        : { en: `when ${en}`, ko: `${ko}이면` };
    }
  }
}
