// Collects the numbers in what a model was shown. figures.ts checks the model's prose against them.
import { isRecord, parseJson } from '#libs/base';
import { namesIdentifier } from '../presenting/field-names.ts';

/**
 * The most numbers that are all paired with each other. With more, some pair would give almost any figure by chance.
 */
const MAX_RELATED = 12;
const MAX_INSTANTS = 60;

const INSTANT = /\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)/g;
/** Matches tokens, dates, times of day and addresses. Their digits are not figures. */
const NO_FIGURE = /\[[A-Z]+_[\da-f]+\]|\d{4}-\d\d-\d\d[\dT:.Z+-]*|\d\d?:\d\d[\d:.]*|\d+(?:\.\d+){2,}/g;
const NUMBER = /(?:([\p{L}_][\p{L}\d_]{0,40})"?[=:] ?"?)?(?<![\p{L}\d.])(\d+(?:,\d{3})*(?:\.\d+)?)(?![\d_])/gu;
/** Matches a key that suggests a duration, or that is too general to rule one out, such as a metric's `value`. */
const MAY_BE_DURATION =
  /ms$|_s$|sec|min|hour|time|duration|latency|took|age|idle|lag|wait|p\d\d|value|max|avg|mean|초|분|시간|^\d*$/i;
/** Matches a key that names a count. The number under such a key is neither a percentage nor a duration. */
const COUNTS =
  /(?:^|_|[a-z](?=[A-Z]))(?:[Cc]ount|n|[Ff]ailed|[Oo]rders|[Rr]equests|[Ee]rrors|[Cc]alls|[Hh]its|[Uu]sers|[Rr]ows|[Bb]ytes)$|건수$|횟수$/;
const NOT_A_COUNT = /percent|pct|rate|ratio|share|율|률/i;
const MAGNITUDES: [RegExp, number][] = [
  [/^ ?천만/, 1e7],
  [/^ ?백만/, 1e6],
  [/^ ?(?:thousand|천)/i, 1e3],
  [/^ ?만(?![큼료])/, 1e4],
  [/^ ?million/i, 1e6],
  [/^ ?억/, 1e8],
  [/^ ?billion/i, 1e9],
];
const DECIMAL = /^-?\d+(?:\.\d+)?$/;

/** Matches the text after a number that marks it as an amount: a unit, a plural noun, or a Korean counter word. */
export const MEASURE =
  /^ ?(?:%|[x×]\b|(?:[mµnu]?s|sec|min|h|[kmgt]?i?b|k|rps|qps)\b|(?:percent|second|minute|hour|day|byte|time)\b|(?:[a-z]+ed |more |new )?(?!(?:was|is|has|does|its|as|this|\w+ss)\b)[a-z]{2,}s\b|[건회개번명배초분만억]|시간)/i;

/** Returns the multiplier that the word after a number stands for, such as 1,000 for "thousand". The default is 1. */
export const magnitudeOf = (after: string): number => MAGNITUDES.find(([word]) => word.test(after))?.[1] ?? 1;

/** The numbers that a model was shown, grouped by the kind of figure that they could support. */
export interface KnownFigures {
  /** Every amount in the data, and the lengths and totals of its lists. */
  amounts: number[];
  /** The amounts that are not plainly counts, and so may be quoted with any unit. */
  measures: number[];
  /** The amounts that may be lengths of time. */
  durations: number[];
  /** Numbers that are not amounts, such as ids. The model may quote them, but not use them as quantities. */
  mentions: number[];
  /** Amounts that belong together, such as those of one row, or a value and its column's total. */
  related: number[][];
  instants: number[];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function knownFigures(shown: string[]): KnownFigures {
  const known: KnownFigures = { amounts: [], measures: [], durations: [], mentions: [], related: [], instants: [] };

  function readText(text: string): number[] {
    known.instants.push(...Array.from(text.matchAll(INSTANT), ([instant]) => Date.parse(instant)));
    const words = text.replace(NO_FIGURE, ' ');
    return [...words.matchAll(NUMBER)].flatMap(({ 0: whole, 1: key, 2: digits = '', index }) => {
      const [after, value] = [words.slice(index + whole.length), Number(digits.replaceAll(',', ''))];
      const hasUnit = MEASURE.test(after);
      if (hasUnit) known.measures.push(value);
      return note(value * magnitudeOf(after), hasUnit || (key !== undefined && !namesIdentifier(key)), key);
    });
  }

  function note(value: number, isAmount: boolean, key = ''): number[] {
    if (isAmount && !isCount(value, key)) known.measures.push(Math.abs(value));
    if (isAmount && MAY_BE_DURATION.test(key)) known.durations.push(Math.abs(value));
    (isAmount ? known.amounts : known.mentions).push(Math.abs(value));
    return isAmount ? [Math.abs(value)] : [];
  }

  /** Returns the amounts in a value, each with its path. A list's amounts are its length and its columns' totals. */
  function read(value: unknown, key: string): [string, number][] {
    if (Array.isArray(value)) return readList(value, key);
    if (isRecord(value)) {
      const amounts = Object.entries(value).flatMap(([name, item]) => {
        readText(name);
        return read(item, name).map(([path, amount]): [string, number] => [`${name}.${path}`, amount]);
      });
      relate(amounts.map(([, amount]) => amount));
      return amounts;
    }
    const text = String(value);
    if (DECIMAL.test(text)) return note(Number(text), !namesIdentifier(key), key).map((amount) => ['', amount]);
    const amounts = readText(text);
    relate(amounts);
    return amounts.map((amount, index) => [String(index), amount]);
  }

  function readList(list: unknown[], key: string): [string, number][] {
    const columns = Map.groupBy(
      list.flatMap((item) => read(isTuple(item) ? Object.fromEntries(item.entries()) : item, key)),
      ([path]) => path,
    );
    const totals = [...columns].map(([path, cells]): [string, number] => {
      const values = cells.map(([, value]) => value);
      relate(values);
      if (!isCount(sum(values), path.split('.').at(-2) ?? key))
        known.measures.push(sum(values), sum(values) / values.length);
      return [path, sum(values)];
    });
    // Count how often each value occurs, to support a claim such as "7 of the 9 lines are errors".
    const labels = list.flatMap((item) => (isRecord(item) ? Object.entries(item) : [[key, item]]));
    for (const { length } of Map.groupBy(labels, (label) => JSON.stringify(label)).values()) {
      if (length > 1) known.related.push([length, list.length]);
      known.amounts.push(length);
    }
    known.amounts.push(list.length, ...totals.map(([, total]) => total));
    relate(totals.map(([, total]) => total));
    return [['length', list.length], ...totals];
  }

  function relate(values: number[]): void {
    if (values.length < 2) return;
    const total = sum(values);
    known.amounts.push(total, total / values.length);
    known.related.push(...values.map((value) => [value, total]));
    const ends = [values[0], values.at(-1)].filter((value) => value !== undefined);
    known.related.push(values.length <= MAX_RELATED ? values : [...ends, Math.min(...values), Math.max(...values)]);
  }

  for (const line of shown.flatMap((text) => text.split('\n')))
    read(parseJson(line.replace(/^Observed: /, '')) ?? line, '');
  return { ...known, instants: [...new Set(known.instants)].slice(0, MAX_INSTANTS) };
}

const isCount = (value: number, key: string): boolean =>
  Number.isInteger(value) && COUNTS.test(key) && !NOT_A_COUNT.test(key);

/** Whether an item is a short array whose positions act as fields, such as a series' point `[time, value]`. */
const isTuple = (item: unknown): item is unknown[] => Array.isArray(item) && item.length <= 3;
