import { createRequire } from 'node:module';
import type * as PhoneLibrary from 'libphonenumber-js/min';
import { collect, onlyDigits, createFinding, standalone, type Detector, type Finding } from './finding.ts';
import { labelledAs } from './label.ts';

const GAP = String.raw`(?: ?[.-] ?| )`;

const KOREAN_AREA = String.raw`(?:1[016-9]|2|[3-6][1-5]|70|50\d)`;
const KOREAN_PREFIX = String.raw`(?:\+82${GAP}?(?:\(0\) ?|0)?|82[ -]0?|82(?=10)|\(0(?=\d{1,3}\))|0)`;
const KOREAN = standalone(String.raw`${KOREAN_PREFIX}(${KOREAN_AREA}\)?${GAP}?\d{3,4}${GAP}?\d{4})`);

/** Without a country code, only the punctuation tells (415) 555-2671 or 020 7946 0958 from other numbers. */
const NORTH_AMERICAN = String.raw`(?:1[ -])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d-\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4}`;
const TRUNK_DIALLED = String.raw`0[1-9]\d{0,2}(?:-\d{3,4}-| \d{3,4} )\d{4}|0[67](?: \d\d){4}|07\d{3} \d{6}`;
const NATIONAL = standalone(`${NORTH_AMERICAN}|${TRUNK_DIALLED}`);

const INTERNATIONAL = /\+(?<![\dA-Fa-f]\+)[1-9](?:[ .()-]{0,3}\d){7,16}/g;

const UNPUNCTUATED = standalone(String.raw`\b\d{9,12}`);
const isCalledPhone = labelledAs(/phone|mobile|(?<![a-z])tel|msisdn|전화|휴대폰|핸드폰|연락처/);

let lengthsByCallingCode: Map<string, number[]> | undefined;

/**
 * Loads the possible lengths of phone numbers for each calling code. It runs on first need, because every service
 * imports this file. Only the library's tables are used, because parsing each candidate with the library is many times
 * slower than all the other detectors together.
 */
function loadLengths(): Map<string, number[]> {
  const library = createRequire(import.meta.url)('libphonenumber-js/min') as typeof PhoneLibrary;
  const metadata = new library.Metadata();
  const lengths = new Map<string, number[]>();
  for (const country of library.getCountries()) {
    metadata.selectNumberingPlan(country);
    const code = library.getCountryCallingCode(country);
    lengths.set(code, [...(lengths.get(code) ?? []), ...(metadata.numberingPlan?.possibleLengths() ?? [])]);
  }
  return lengths;
}

/**
 * Returns the number in E.164 form, such as +821012345678, or undefined if its country has no numbers of this length.
 */
function asInternational(written: string): string | undefined {
  lengthsByCallingCode ??= loadLengths();
  const digits = onlyDigits(written);
  for (const codeLength of [1, 2, 3]) {
    const code = digits.slice(0, codeLength);
    const national = digits.slice(codeLength).replace(/^0/, '');
    if (national.length >= 8 && lengthsByCallingCode.get(code)?.includes(national.length)) return `+${code}${national}`;
  }
  return undefined;
}

/**
 * Reads an international number. The match may have run on into the next number, so its last groups of digits are
 * dropped until its length is valid.
 */
function readInternational({ 0: candidate, index, input }: RegExpExecArray): Finding | undefined {
  for (let end = candidate.length; end > 8; end--) {
    if (!isDigit(input, index + end - 1) || isDigit(input, index + end)) continue;
    const written = candidate.slice(0, end);
    const normal = asInternational(written);
    if (normal) return createFinding('PHONE', index, written, normal);
  }
  return undefined;
}

function isDigit(text: string, index: number): boolean {
  const character = text.charAt(index);
  return character >= '0' && character <= '9';
}

function readNational({ 0: written, index }: RegExpExecArray): Finding {
  const digits = onlyDigits(written);
  return createFinding('PHONE', index, written, digits.replace(/^1?(?=[2-9]\d{9}$)/, '+1'));
}

function readKorean({ 0: written, 2: national = '', index }: RegExpExecArray): Finding {
  return createFinding('PHONE', index, written, `+82${onlyDigits(national)}`);
}

export const PHONES: Detector[] = [
  (text) => collect(KOREAN, text, readKorean),
  (text) => collect(INTERNATIONAL, text, readInternational),
  (text) => collect(NATIONAL, text, readNational),
  (text, label) =>
    collect(UNPUNCTUATED, text, (match) => (isCalledPhone(match, label) ? readNational(match) : undefined)),
];
