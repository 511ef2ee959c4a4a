import { collect, createFinding, type Finding } from './finding.ts';
import { labelledAs } from './label.ts';

/** The countries of the IBAN registry, by the length of their numbers. */
const COUNTRIES = {
  15: 'NO',
  16: 'BE',
  18: 'DK FI FK FO GL NL SD',
  19: 'MK SI',
  20: 'AT BA EE KZ LT LU MN XK',
  21: 'CH HR LI LV',
  22: 'BG BH CR DE GB GE IE ME RS VA',
  23: 'AE GI IL IQ OM SO TL',
  24: 'AD CZ ES MD PK RO SA SE SK TN VG',
  25: 'LY PT ST',
  26: 'IS TR',
  27: 'BI DJ FR GR IT MC MR SM',
  28: 'AL AZ BY CY DO GT HN HU LB NI PL SV',
  29: 'BR EG PS QA UA',
  30: 'JO KW MU YE',
  31: 'MT SC',
  32: 'LC',
  33: 'RU',
};
const SHAPES = new Map(
  Object.entries(COUNTRIES).flatMap(([length, countries]) => {
    const shape = new RegExp(String.raw`[a-z]{2} ?\d\d(?:[ .-]?[a-z\d]){${Number(length) - 4}}(?![a-z\d])`, 'iy');
    return countries.split(' ').map((country) => [country, shape] as const);
  }),
);

/** The search starts at the check digits and looks back for the country code, so prose costs almost nothing. */
const START = /\d\d(?<=(?:^|[^a-z\d]|iban)(([a-z]{2}) ?\d\d))/gi;
const isCalledIban = labelledAs(/iban/);

/**
 * The ISO 7064 check. Move the first four characters to the end, and write the letters as 10 to 35. Dividing the result
 * by 97 must leave a remainder of 1.
 */
function passesChecksum(iban: string): boolean {
  const digits = (iban.slice(4) + iban.slice(0, 4)).replace(/[A-Z]/g, (letter) => String(Number.parseInt(letter, 36)));
  return BigInt(digits) % 97n === 1n;
}

export function findIbans(text: string, label: string): Finding[] {
  return collect(START, text, ({ 1: head = '', 2: country = '', index: digitsAt }) => {
    const shape = SHAPES.get(country.toUpperCase());
    if (!shape) return undefined;
    const index = (shape.lastIndex = digitsAt + 2 - head.length);
    const written = shape.exec(text)?.[0];
    if (!written) return undefined;
    const normal = written.replace(/[ .-]/g, '').toUpperCase();
    // A number that is labelled as an IBAN counts as an IBAN, even when it is mistyped.
    const isIban = passesChecksum(normal) || isCalledIban({ index, input: text }, label);
    return isIban ? createFinding('IBAN', index, written, normal) : undefined;
  });
}
