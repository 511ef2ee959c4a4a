const ENGLISH = {
  digits: { half: 0.5, a: 1, one: 1, two: 2, three: 3, four: 4, five: 5, ten: 10, twenty: 20, fifty: 50 },
  units: { hundred: 100, k: 1e3, thousand: 1e3, m: 1e6, mil: 1e6, million: 1e6 },
};
const KOREAN = {
  digits: { 일: 1, 이: 2, 삼: 3, 사: 4, 오: 5, 육: 6, 칠: 7, 팔: 8, 구: 9 },
  units: { 십: 10, 백: 100, 천: 1e3, 만: 1e4, 억: 1e8 },
};
const DIGITS = new Map(Object.entries({ ...ENGLISH.digits, ...KOREAN.digits }));
const UNITS = new Map(Object.entries({ ...ENGLISH.units, ...KOREAN.units }));
/**
 * Units that a larger unit can multiply, as "hundred" is in "two hundred thousand". Korean groups digits by ten
 * thousand, so 천 (thousand) is such a unit too.
 */
const WITHIN_GROUP = new Set(['hundred', '십', '백', '천']);

/** A run of digits and number words. Not every such run is a count. */
export const AMOUNT = new RegExp(String.raw`(?:[., _]?(?:\d|an|${[...DIGITS.keys(), ...UNITS.keys()].join('|')}))+`);

const PART = /\d{1,3}(?:[, _]\d{3})+(?!\d)|\d*\.?\d+|[a-z]+|\S/g;

/**
 * Parses a count as people write it: "200k", "200,000", "half a million", "20만 5천", "이십만". Returns undefined for any
 * other text.
 */
export function parseAmount(text: string): number | undefined {
  let [total, group, lastScale] = [0, 0, Infinity];
  let digit: number | undefined;
  for (const part of text
    .trim()
    .toLowerCase()
    .replace(/^half an? /, 'half ')
    .match(PART) ?? []) {
    const unit = UNITS.get(part);
    if (unit === undefined) {
      if (digit !== undefined) return undefined;
      digit = /\d/.test(part) ? Number(part.replaceAll(/[, _]/g, '')) : DIGITS.get(part);
      if (digit === undefined) return undefined;
    } else if (WITHIN_GROUP.has(part)) {
      [group, digit] = [group + (digit ?? 1) * unit, undefined];
    } else {
      if (unit >= lastScale) return undefined;
      total += (digit === undefined && group === 0 ? 1 : group + (digit ?? 0)) * unit;
      [group, digit, lastScale] = [0, undefined, unit];
    }
  }
  return Math.round(total + group + (digit ?? 0));
}
