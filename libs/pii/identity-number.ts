import { isCardNumber } from './card-scheme.ts';
import { collect, digitsOf, findingOf, introducedBy, standalone, type Finding } from './finding.ts';

const BIRTH_DATE = String.raw`\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])`;
/** The last digit is no checksum in numbers issued since October 2020, so the shape alone decides. */
const RESIDENT = standalone(String.raw`${BIRTH_DATE}(?: ?- ?| )?[1-8]\d{6}`);
const RESIDENT_LEAD = /rrn|resident(?!.*(?:memory|bytes|size))|jumin|ssn|주민|등록\s?번호/i;
const LEAD_CHARACTERS = 24;

const GROUPED = [' ', '[.]', '-'].map((gap) => String.raw`${gap}(?:\d{4}${gap}\d{4}${gap}\d{4}|\d{6}${gap}\d{4,5})`);
const CARD = standalone(String.raw`[2-69]\d{3}(?:${GROUPED.join('|')}|\d{9,15})`);
const isCalledCard = introducedBy(
  /(?:(?<!dis|wild)card|\bpan|\bcc|카드)[ _-]?(?:number|num|no|번호)?(?: is|[은는가])?["':=# ]{0,4}/i,
);

const isCalledQuantity = introducedBy(
  /(?:bytes?|size|(?<!ac)count|total|sum(?![a-z])|offset|serial|바이트)\w{0,12}["':= ]{0,4}/i,
);
const UNIT = / ?(?:bytes?|바이트|B\b)/y;

function isQuantity(match: RegExpExecArray, label: string): boolean {
  UNIT.lastIndex = match.index + match[0].length;
  return UNIT.test(match.input) || isCalledQuantity(match, label);
}

export function findResidentNumbers(text: string, label: string): Finding[] {
  return collect(RESIDENT, text, (match) => {
    const { 0: written, index } = match;
    const digits = digitsOf(written);
    // Thirteen bare digits that start with 1 are a time in milliseconds, and some of those read as a birth date.
    const mayBeOther = written === digits && (written.startsWith('1') || isQuantity(match, label));
    const lead = index === 0 ? label.slice(-LEAD_CHARACTERS) : text.slice(Math.max(0, index - LEAD_CHARACTERS), index);
    return mayBeOther && !RESIDENT_LEAD.test(lead) ? undefined : findingOf('RRN', index, written, digits);
  });
}

export function findCards(text: string, label: string): Finding[] {
  return collect(CARD, text, (match) => {
    const written = match[0];
    const digits = digitsOf(written);
    // A number that is called a card is one even when mistyped, or of a domestic scheme that the library lacks.
    const isCard =
      (isCardNumber(digits) && (written !== digits || (digits.length >= 14 && !isQuantity(match, label)))) ||
      isCalledCard(match, label);
    if (isCard) return findingOf('CARD', match.index, written, digits);
    // The first group may have been a year or a port, with the card right behind it.
    CARD.lastIndex = match.index + 4;
    return undefined;
  });
}
