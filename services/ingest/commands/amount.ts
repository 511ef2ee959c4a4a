const DIGITS: Record<string, number> = {
  ...{ half: 0.5, a: 1, one: 1, two: 2, three: 3, four: 4, five: 5, ten: 10, twenty: 20, fifty: 50 },
  ...{ 일: 1, 이: 2, 삼: 3, 사: 4, 오: 5, 육: 6, 칠: 7, 팔: 8, 구: 9 },
};
const ENGLISH = { hundred: 100, k: 1e3, thousand: 1e3, m: 1e6, mil: 1e6, million: 1e6 };
/** Korean groups by ten thousand, so 천 only builds up what 만 multiplies. */
const KOREAN = { 십: 10, 백: 100, 천: 1e3, 만: 1e4, 억: 1e8 };
const UNITS: Record<string, number> = { ...ENGLISH, ...KOREAN };
const WITHIN_GROUP = new Set(['hundred', '십', '백', '천']);

const PART = /\d{1,3}(?:[, _]\d{3})+(?!\d)|\d*\.?\d+|[a-z]+|\S/g;

/** A count as people write it: "200k", "200,000", "half a million", "20만 5천", "이십만". Undefined for anything else. */
export function amountOf(text: string): number | undefined {
  let [total, group, lastScale] = [0, 0, Infinity];
  let digit: number | undefined;
  for (const part of text
    .toLowerCase()
    .replace(/^half an? /, 'half ')
    .match(PART) ?? []) {
    const unit = Object.hasOwn(UNITS, part) ? UNITS[part] : undefined;
    if (unit === undefined) {
      if (digit !== undefined) return undefined;
      digit = /\d/.test(part) ? Number(part.replaceAll(/[, _]/g, '')) : DIGITS[part];
      if (typeof digit !== 'number') return undefined;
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
