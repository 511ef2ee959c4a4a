import { knownFigures, MEASURE, type KnownFigures } from './known-figures.ts';

/** A number that stands alone: not part of a name, a token, an address, a date or a time of day. */
const FIGURE =
  /(?<![\w.:/-])\d+(?:,\d{3})*(?:\.\d+)?(?![\d_:]|\/\d|[.,-]\d|xx|\s?[년월일]|\s?시(?!간)|st\b|nd\b|rd\b|th\b)/gi;
const LIST_NUMBER = /^\s*\d+[.)]\s/gm;
const CLOCK = /\b(\d\d?):(\d\d)\b/g;
const HEDGE = /(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|than|약|대략|~|≈) ?$/i;
/** "502 errors" may be errors of that status, and "3 retries" may come from "retry 3". */
const MAY_NAME = /^(?:[1-5]\d\d|\d)$/;

/** For each unit in prose, the sizes of those that the data may have had, measured in it. */
const UNITS: [RegExp, number[]][] = [
  [/^ ?(?:ms|millisecond|밀리초)/i, [1e3, 1e-3, 1e-6]],
  [/^ ?(?:s\b|sec|초)/i, [1e-3, 60]],
  [/^[ -]?(?:min|분)/i, [1 / 60, 1 / 60_000, 60]],
  [/^[ -]?(?:h\b|hour|시간)/i, [1 / 60, 1 / 3_600, 1 / 3_600_000, 24]],
  [/^[ -]?day/i, [1 / 24, 1 / 86_400]],
  [/^ ?(?:k\b|ki?b\b|thousand|천)/i, [1e-3, 2 ** -10]],
  [/^ ?(?:m\b|mi?b\b|million)/i, [1e-6, 2 ** -20]],
  [/^ ?(?:gi?b\b|billion)/i, [1e-9, 2 ** -30]],
  [/^ ?ti?b\b/i, [1e-12, 2 ** -40]],
  [/^ ?만/, [1e-4]],
  [/^ ?억/, [1e-8]],
];
const PERCENT = /^ ?(?:%|percent|퍼센트)/i;
const RATIO = /^ ?(?:[x×]|times|-?fold|배)|^(?: [a-z]+)?(?: per |\/| an? (?:second|minute|hour))/i;
const DURATION = /^[ -]?(?:m?s\b|sec|min|h\b|hour|day|초|분|시간)/i;

interface Figure {
  written: string;
  value: number;
  /** How far from `value` a number may be and still round to it. */
  tolerance: number;
  after: string;
}

/** The figures in a model's prose that it can neither have read nor worked out, in one step, from what it was shown. */
export function unfoundedFigures(prose: string, shown: string[]): string[] {
  const known = knownFigures(shown);
  const figures = figuresIn(prose.replace(LIST_NUMBER, ''));
  // "6,404 of 46,730" relates two amounts, wherever in the data they stood.
  const quoted = figures.filter((figure) => isRead(figure, known)).map(({ value }) => value);
  const minutes = Array.from(prose.matchAll(CLOCK), ([, hour, minute]) => Number(hour) * 60 + Number(minute));
  const spans = [known.instants, minutes.map((minute) => minute * 60_000)].flatMap((times) =>
    pairsOf(times).map(([a, b]) => (a - b) / 1_000),
  );
  const pairs = [...known.related, quoted].flatMap(pairsOf);
  const unfounded = figures.filter((figure) => !isRead(figure, known) && !isDerived(figure, pairs, spans));
  return [...new Set(unfounded.map(({ written }) => written))];
}

function figuresIn(prose: string): Figure[] {
  return Array.from(prose.matchAll(FIGURE), ({ 0: written, index }) => {
    const plain = written.replaceAll(',', '');
    const decimals = plain.split('.')[1]?.length;
    const roundedAway = HEDGE.test(prose.slice(0, index).slice(-20))
      ? plain.length - plain.replace(/(?<=.)0+$/, '').length
      : 0;
    const tolerance = 10 ** (decimals === undefined ? roundedAway : -decimals) / 2;
    return { written, value: Number(plain), tolerance, after: prose.slice(index + written.length).slice(0, 40) };
  });
}

function isRead(figure: Figure, { amounts, durations, mentions }: KnownFigures): boolean {
  const { written, after } = figure;
  const mayBeQuoted = !MEASURE.test(after) || (MAY_NAME.test(written) && !PERCENT.test(after));
  const fractions = PERCENT.test(after) ? amounts.filter((amount) => amount < 1).map((amount) => amount * 100) : [];
  const isConverted = isAmong(figure, DURATION.test(after) ? durations : amounts, scalesOf(figure));
  const isQuoted = mayBeQuoted && mentions.includes(figure.value);
  return isConverted || isQuoted || isAmong(figure, [...amounts, ...fractions], [1]);
}

/** The figure's unit says how it may have been worked out. `spans` are the seconds between two times. */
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
  // A whole number in a large unit covers so wide a range that some difference would fall in it.
  return gives((a, b) => [a + b, a - b], written.includes('.') ? scalesOf(figure) : [1]);
}

const scalesOf = ({ after }: Figure): number[] => [1, ...(UNITS.find(([unit]) => unit.test(after))?.[1] ?? [])];

function isAmong({ value, tolerance }: Figure, numbers: number[], scales: number[]): boolean {
  return numbers.some((number) => scales.some((scale) => Math.abs(number * scale - value) <= tolerance * (1 + 1e-9)));
}

function pairsOf(numbers: number[]): [number, number][] {
  return numbers.flatMap((a, i) => numbers.flatMap((b, j): [number, number][] => (i === j ? [] : [[a, b]])));
}
