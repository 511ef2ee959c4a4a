// Generators and checks for the property tests of parsers.
import * as fc from 'fast-check';
import { OpsError } from '#libs/base';

/** With `OPSGATE_FUZZ_SECONDS`, each property runs for that long from a new seed, and prints its count. */
const SECONDS = Number(process.env.OPSGATE_FUZZ_SECONDS ?? 0);

/** For `describe`, so that a long run is not cut short. */
export const FUZZING = { timeout: 60_000 + 3_000 * SECONDS };

export async function fuzz<T>(inputs: fc.Arbitrary<T>, runs: number, check: (input: T) => unknown) {
  const seed = SECONDS ? Date.now() % 2 ** 31 : 1;
  const until = Date.now() + SECONDS * 1_000;
  const property = fc.asyncProperty(inputs, async (input) => {
    await check(input);
  });
  let rounds = 0;
  do await fc.assert(property, { seed: seed + rounds++, numRuns: runs });
  while (Date.now() < until);
  if (SECONDS) console.log(`${rounds * runs} inputs from seed ${seed}`);
}

/** What parsers trip on: halves of surrogate pairs, marks, invisible and expanding characters, inherited names. */
const AWKWARD = [
  ...'\ud83d \ude00 😀 👨‍👩‍👧 \u0301 \u200b \u202e \u0000 \u00a0 \u2028 \r\n \t İ ß ﷺ ㈜ ． ／ １ 한 ᄒ ᅡ ㅋ'.split(' '),
  ...'constructor __proto__ toString'.split(' '),
];

/** One of the space-separated `words`, in which `␣` is a space. */
export const oneOf = (words: string) =>
  fc.constantFrom(
    ...words
      .trim()
      .split(/\s+/)
      .map((word) => word.replaceAll('␣', ' ')),
  );

/** Mostly the grammar's own pieces, and now and then something awkward. */
export const pieceOf = (...grammar: fc.Arbitrary<string>[]) =>
  fc.oneof(
    ...grammar.map((arbitrary) => ({ arbitrary, weight: 8 })),
    { arbitrary: fc.constantFrom(...AWKWARD), weight: grammar.length },
    { arbitrary: fc.string({ unit: 'binary', maxLength: 2 }), weight: 1 },
  );

export const textOf = (piece: fc.Arbitrary<string>, maxLength = 12, minLength = 0) =>
  fc.array(piece, { minLength, maxLength, size: 'max' }).map((pieces) => pieces.join(''));

export const joined = (...parts: (string | fc.Arbitrary<string>)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));

/** A valid text with one stretch cut out, and a piece in its place. */
export const damaged = (valid: fc.Arbitrary<string>, piece: fc.Arbitrary<string>) =>
  fc.tuple(valid, fc.nat(), fc.nat(3), piece).map(([text, place, cut, added]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + added + text.slice(at + cut);
  });

/** Undefined when `work` refuses. Any other error is a crash. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof OpsError) return undefined;
    throw error;
  }
}

const GROWTH = 8;
/** Under this, the figures are noise. */
const NOTICEABLE_MS = 20;

async function cpuMsOf(work: () => unknown) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1_000;
}

/** A few pieces to repeat, between a few others. */
export const pumpOf = (piece: fc.Arbitrary<string>) =>
  fc.tuple(textOf(piece, 3), textOf(piece, 3, 1).filter(Boolean), textOf(piece, 2));

/**
 * `linear` when, pumped up to `length`, eight times the text takes under 24 times the CPU time; a quadratic parser
 * takes 64. A busy machine can spoil one measurement, so it takes five to say otherwise.
 */
export async function growthOf(
  [before, repeated, after]: [string, string, string],
  length: number,
  parse: (text: string) => unknown,
) {
  function msAt(size: number) {
    const text = before + repeated.repeat(Math.max(0, size - before.length - after.length) / repeated.length) + after;
    return cpuMsOf(() => parse(text));
  }
  for (let attempt = 1; ; attempt++) {
    const long = await msAt(length);
    if (long < NOTICEABLE_MS) return 'linear';
    const short = await msAt(length / GROWTH);
    if (long < 3 * GROWTH * short) return 'linear';
    if (attempt === 5) return `from ${short} ms to ${long} ms`;
  }
}
