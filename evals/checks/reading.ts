// Finds the figures and the names in the text of an answer.
import type { Window } from '#libs/base';
import type { Result } from '#libs/replies';

/** An answer as its asker reads it. Checks see the shown text, never the data behind it. */
export interface Reading {
  question: string;
  headline: string;
  /** The headline, then each paragraph, table or list of facts. */
  sections: string[];
  windows: Window[];
}

/** A check of an answer. It returns what is wrong with the answer, or undefined if the answer passes. */
export type Check = (reading: Reading) => string | undefined;

export type Unit = 'count' | 'bytes' | 'percent' | 'measure';

/** A name, or a list of alternative spellings of one name. */
export type Name = string | string[];

export interface Figure {
  value: number;
  /** The most that the true value can differ from the figure, given the digits that are shown. */
  margin: number;
  unit: 'bytes' | 'percent' | undefined;
}

/** A figure is too imprecise to count if its rounding margin is more than this share of its value. */
const MAX_ROUNDING = 0.05;

/** Matches a number that is not part of a name, an address, a date, a time of day or a period. */
const FIGURE =
  /(?<![\w.:/-])(\d+(?:,\d{3})*)(?:\.(\d+))?(?![\d/]|[.,:-]\d|[ -]?(?:hour|day|minute)|[년월일시분])(?: ?(%|[kMGTP]?i?B\b)|(?=ms\b|[^a-z]|$))/gi;

export function readAnswer(
  question: string,
  { text, form, evidence }: Pick<Result, 'text' | 'form' | 'evidence'>,
): Reading {
  // The first line of a form's answer only says the question back, so nothing in it counts as an answer.
  const answer = form ? text.replace(/^.+\n(?!\n)/, '') : text;
  // The last section is the footer that opsgate adds: notices, windows and evidence.
  const sections = answer.split('\n\n').slice(0, -1);
  return { question, headline: sections[0] ?? '', sections, windows: evidence.windows };
}

export function figuresIn(text: string): Figure[] {
  return [...text.matchAll(FIGURE)].map(([, whole = '', fraction = '', suffix]): Figure => {
    const unit = suffix === undefined ? undefined : suffix === '%' ? 'percent' : 'bytes';
    const scale = suffix && unit === 'bytes' ? bytesIn(suffix.toUpperCase()) : 1;
    const value = Number(`${whole.replaceAll(',', '')}.${fraction}`);
    return { value: value * scale, margin: (scale * 0.501) / 10 ** fraction.length, unit };
  });
}

const bytesIn = (unit: string): number => (unit.includes('I') ? 1024 : 1000) ** 'BKMGTP'.indexOf(unit.charAt(0));

export function shows(figure: Figure, value: number, unit: Unit): boolean {
  if (figure.unit !== undefined && figure.unit !== unit) return false;
  const allowed = unit === 'count' ? 0 : Math.min(figure.margin, value * MAX_ROUNDING);
  return Math.abs(figure.value - value) <= allowed;
}

/**
 * Returns the `names` that the text mentions, in order of first mention. Only a whole name counts, so www.example.com
 * is not a mention of example.com.
 */
export function namesIn(text: string, names: Name[]): string[] {
  const found = names.flatMap((name) => {
    const spellings = [name].flat().map((spelling) => RegExp.escape(spelling));
    const at = text.search(new RegExp(String.raw`(?<![\w.@/-])(?:${spellings.join('|')})(?![\w@/-]|[.,]\w)`, 'i'));
    return at < 0 ? [] : [{ at, name: firstSpelling(name) }];
  });
  return [...new Set(found.sort((a, b) => a.at - b.at).map(({ name }) => name))];
}

export const firstSpelling = (name: Name): string => [name].flat()[0] ?? '';
