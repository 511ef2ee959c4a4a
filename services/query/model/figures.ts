// Checks the numbers in a model's prose against the data that it was shown, to warn the reader of invented numbers.
import { knownFigures, magnitudeOf, MEASURE, type KnownFigures } from './known-figures.ts';

/** A number that stands alone: not part of a name, a token, an address, a date or a time of day. */
const FIGURE =
  /(?<![\w.:/-])\d+(?:,\d{3})*(?:\.\d+)?(?![\d_:]|\/\d|[.,-]\d|xx|\s?[년월일]|\s?시(?!간)|st\b|nd\b|rd\b|th\b)/gi;
const LIST_NUMBER = /^\s*\d+[.)]\s/gm;
const CLOCK = /\b(\d\d?):(\d\d)\b/g;
const HEDGE = /(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|than|약|대략|~|≈) ?$/i;
/**
 * Matches a number that may be a name and not a count. "502 errors" may mean errors with status 502, and "3 retries"
 * may come from "retry 3".
 */
const MAY_NAME = /^(?:[1-5]\d\d|\d)$/;

/** Pairs each unit in prose with the factors that convert to it from the units that the data may have used. */
const UNITS: [RegExp, number[]][] = [
  [/^ ?(?:ms|millisecond|밀리초)/i, [1e3, 1e-3, 1e-6]],
  [/^ ?(?:s\b|sec|초)/i, [1e-3, 60, 3_600]],
  [/^[ -]?(?:min|분)/i, [1 / 60, 1 / 60_000, 60]],
  [/^[ -]?(?:h\b|hour|시간)/i, [1 / 60, 1 / 3_600, 1 / 3_600_000, 24]],
  [/^[ -]?day/i, [1 / 24, 1 / 86_400]],
  [/^ ?(?:k\b|ki?b\b)/i, [1e-3, 2 ** -10]],
  [/^ ?(?:m\b|mi?b\b)/i, [1e-6, 2 ** -20]],
  [/^ ?gi?b\b/i, [1e-9, 2 ** -30]],
  [/^ ?ti?b\b/i, [1e-12, 2 ** -40]],
];
const SECONDS: [RegExp, number][] = [
  [/^ ?(?:d\b|days?)/i, 86_400],
  [/^ ?(?:h\b|hours?|시간)/i, 3_600],
  [/^ ?(?:m\b|min|분)/i, 60],
  [/^ ?(?:s\b|sec|초)/i, 1],
];
/** Matches the text between the numbers of a compound figure, such as "1 hour and 30 minutes" or "3만 5천". */
const BETWEEN_PARTS = /^ ?(?:d|days?|h|hours?|시간|m|min(?:ute)?s?|분|[천백]?만|억|천)(?: and)? ?$/i;
const PERCENT = /^ ?(?:%|percent|퍼센트)/i;
const RATIO = /^ ?(?:[x×]|times|-?fold|배)|^(?: [a-z]+)?(?: per |\/| an? (?:second|minute|hour))/i;
const DURATION = /^[ -]?(?:m?s\b|sec|min|h\b|hour|day|초|분|시간)/i;

interface Figure {
  written: string;
  value: number;
  /** How far from `value` a number may be and still round to it. */
  tolerance: number;
  after: string;
  start: number;
}

/**
 * Lists the figures in a model's prose that are not in what it was shown, and cannot be computed from that in one step.
 */
export function unfoundedFigures(prose: string, shown: string[]): string[] {
  const known = knownFigures(shown);
  const figures = figuresIn(prose.replace(LIST_NUMBER, ''));
  // Amounts that the prose quotes, as in "6,404 of 46,730", count as related even if they are far apart in the data.
  const quoted = figures.filter((figure) => isRead(figure, known)).map(({ value }) => value);
  const minutes = Array.from(prose.matchAll(CLOCK), ([, hour, minute]) => Number(hour) * 60 + Number(minute));
  const spans = [known.instants, minutes.map((minute) => minute * 60_000)].flatMap((times) =>
    pairsOf(times).map(([a, b]) => (a - b) / 1_000),
  );
  const pairs = [...known.related, quoted].flatMap(pairsOf);
  // A duration cannot be computed from counts, so durations are checked only against amounts that are not counts.
  const measures = new Set(known.measures);
  const measuredPairs = pairs.filter((pair) => pair.every((value) => measures.has(value)));
  const unfounded = figures.filter(
    (figure) =>
      !isRead(figure, known) && !isDerived(figure, DURATION.test(figure.after) ? measuredPairs : pairs, spans),
  );
  return [...new Set(unfounded.map(({ written }) => written))];
}

function figuresIn(prose: string): Figure[] {
  const parts = Array.from(prose.matchAll(FIGURE), ({ 0: written, index }): Figure => {
    const plain = written.replaceAll(',', '');
    const decimals = plain.split('.')[1]?.length;
    const roundedAway = HEDGE.test(prose.slice(0, index).slice(-20))
      ? plain.length - plain.replace(/(?<=.)0+$/, '').length
      : 0;
    const tolerance = 10 ** (decimals === undefined ? roundedAway : -decimals) / 2;
    const after = prose.slice(index + written.length).slice(0, 40);
    const magnitude = magnitudeOf(after);
    return { written, value: Number(plain) * magnitude, tolerance: tolerance * magnitude, after, start: index };
  });
  const figures: Figure[] = [];
  for (const part of parts) {
    const last = figures.at(-1);
    const whole = last && joined(last, part, prose);
    if (whole) figures.pop();
    figures.push(whole ?? part);
  }
  return figures;
}

/**
 * Joins two parts of a compound figure, such as "1 hour and 30 minutes". A joined duration is in seconds. Returns
 * undefined if the two figures are separate.
 */
function joined(first: Figure, next: Figure, prose: string): Figure | undefined {
  if (!BETWEEN_PARTS.test(prose.slice(first.start + first.written.length, next.start))) return undefined;
  const whole = { ...next, start: first.start, written: prose.slice(first.start, next.start + next.written.length) };
  if (magnitudeOf(first.after) > magnitudeOf(next.after)) return { ...whole, value: first.value + next.value };
  const [unit, nextUnit] = [first, next].map(({ after }) => SECONDS.find(([word]) => word.test(after))?.[1]);
  if (!unit || !nextUnit) return undefined;
  return {
    ...whole,
    value: first.value * unit + next.value * nextUnit,
    tolerance: next.tolerance * nextUnit,
    after: ' s',
  };
}

function isRead(figure: Figure, { amounts, measures, durations, mentions }: KnownFigures): boolean {
  const { written, after } = figure;
  const mayBeQuoted = !MEASURE.test(after) || (MAY_NAME.test(written) && !PERCENT.test(after));
  const fractions = PERCENT.test(after) ? amounts.filter((amount) => amount < 1).map((amount) => amount * 100) : [];
  const asWritten = PERCENT.test(after) || DURATION.test(after) ? measures : amounts;
  const isConverted = isAmong(figure, DURATION.test(after) ? durations : asWritten, scalesOf(figure));
  const isQuoted = mayBeQuoted && mentions.includes(figure.value);
  return isConverted || isQuoted || isAmong(figure, [...asWritten, ...fractions], [1]);
}

/**
 * Whether a figure can be computed from a pair of known numbers. The figure's unit decides which operations are tried.
 * `spans` holds the seconds between each two known times.
 */
function isDerived(figure: Figure, pairs: [number, number][], spans: number[]): boolean {
  const { written, after } = figure;
  const gives = (work: (a: number, b: number) => number[], scales = [1]): boolean =>
    isAmong(
      figure,
      pairs.flatMap(([a, b]) => work(a, b)),
      scales,
    );
  if (PERCENT.test(after)) return gives((a, b) => [a / b, Math.abs(a - b) / b], [100]);
  if (RATIO.test(after)) return gives((a, b) => [a / b]);
  if (DURATION.test(after) && isAmong(figure, spans, scalesOf(figure))) return true;
  // A rounded figure such as "3 million" covers so wide a range that some sum or difference would match by chance.
  if (magnitudeOf(after) > 1 && !written.includes('.')) return false;
  return gives((a, b) => [a + b, a - b], written.includes('.') ? scalesOf(figure) : [1]);
}

const scalesOf = ({ after }: Figure): number[] => [1, ...(UNITS.find(([unit]) => unit.test(after))?.[1] ?? [])];

function isAmong({ value, tolerance }: Figure, numbers: number[], scales: number[]): boolean {
  return numbers.some((number) => scales.some((scale) => Math.abs(number * scale - value) <= tolerance * (1 + 1e-9)));
}

function pairsOf(numbers: number[]): [number, number][] {
  return numbers.flatMap((a, i) => numbers.flatMap((b, j): [number, number][] => (i === j ? [] : [[a, b]])));
}
