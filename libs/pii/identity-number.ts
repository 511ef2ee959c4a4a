import { cardNumber } from 'card-validator/dist/card-number.js';
import { collect, digitsOf, findingOf, leadOf, standalone, type Finding } from './finding.ts';

const BIRTH_DATE = String.raw`\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])`;
/** The last digit is no checksum in numbers issued since October 2020, so the shape alone decides. */
const RESIDENT = standalone(String.raw`${BIRTH_DATE}(?: ?- ?| )?[1-8]\d{6}`);
const RESIDENT_LEAD = /rrn|resident(?!.*(?:memory|bytes|size))|jumin|ssn|주민|등록\s?번호/i;

const GROUPED = String.raw`(?<gap>[ .-])(?:\d{4}\k<gap>\d{4}\k<gap>\d{4}|\d{6}\k<gap>\d{4,5})`;
const CARD = standalone(String.raw`[2-69]\d{3}(?:${GROUPED}|\d{9,15})`);
const CARD_LEAD = /(?:(?<!dis|wild)card|\bpan|\bcc|카드)[ _-]?(?:number|num|no|번호)?(?: is|[은는가])?["':=# ]{0,4}$/i;

const QUANTITY_LEAD = /(?:bytes?|size|(?<!ac)count|total|sum(?![a-z])|offset|serial|바이트)\w{0,12}["':= ]{0,4}$/i;
const UNIT = /^ ?(?:bytes?|바이트|B\b)/;

function isQuantity(match: RegExpExecArray, lead: string): boolean {
  const end = match.index + match[0].length;
  return QUANTITY_LEAD.test(lead) || UNIT.test(match.input.slice(end, end + 6));
}

export function findResidentNumbers(text: string, label: string): Finding[] {
  return collect(RESIDENT, text, (match) => {
    const [written] = match;
    const digits = digitsOf(written);
    const lead = leadOf(match, label);
    // Thirteen bare digits that start with 1 are a time in milliseconds, and some of those read as a birth date.
    const isOther =
      written === digits && !RESIDENT_LEAD.test(lead) && (written.startsWith('1') || isQuantity(match, lead));
    return isOther ? undefined : findingOf('RRN', match.index, written, digits);
  });
}

export function findCards(text: string, label: string): Finding[] {
  return collect(CARD, text, (match) => {
    const [written] = match;
    const digits = digitsOf(written);
    const lead = leadOf(match, label);
    // A number that is called a card is one even when mistyped, or of a domestic scheme that the library lacks.
    const isCard =
      CARD_LEAD.test(lead) ||
      ((written !== digits || (digits.length >= 14 && !isQuantity(match, lead))) &&
        cardNumber(digits, { luhnValidateUnionPay: true }).isValid);
    if (isCard) return findingOf('CARD', match.index, written, digits);
    // The first group may have been a year or a port, with the card right behind it.
    CARD.lastIndex = match.index + 4;
    return undefined;
  });
}
