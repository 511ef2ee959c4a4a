import { cardNumber } from 'card-validator/dist/card-number.js';
import { collect, digitsOf, END, findingOf, leadOf, START, type Finding } from './finding.ts';

const BIRTH_DATE = String.raw`\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])`;
/** The last digit is no checksum in numbers issued since October 2020, so the shape alone decides. */
const RESIDENT = new RegExp(String.raw`${START}${BIRTH_DATE}( ?- ?| )?[1-8]\d{6}${END}`, 'g');
const RESIDENT_LEAD = /rrn|resident|jumin|ssn|주민|등록\s?번호/i;

const GROUPED = String.raw`([ .-])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5})`;
const CARD = new RegExp(String.raw`${START}[2-69]\d{3}(?:${GROUPED}|\d{9,15})${END}`, 'g');
const CARD_LEAD = /card|\bpan\b|\bcc|카드/i;

const QUANTITY_LEAD = /(?:bytes?|size|count|total|sum|offset|serial|바이트)\w{0,12}["':= ]{0,4}$/i;
const UNIT = /^ ?(?:bytes?|바이트|B\b)/;

function isQuantity(match: RegExpExecArray, lead: string): boolean {
  const end = match.index + match[0].length;
  return QUANTITY_LEAD.test(lead) || UNIT.test(match.input.slice(end, end + 6));
}

export function findResidentNumbers(text: string, label: string): Finding[] {
  return collect(RESIDENT, text, (match) => {
    const [written, separator] = match;
    const lead = leadOf(match, label);
    // Thirteen bare digits that start with 1 are a time in milliseconds, and some of those read as a birth date.
    const isOther = !separator && !RESIDENT_LEAD.test(lead) && (written.startsWith('1') || isQuantity(match, lead));
    return isOther ? undefined : findingOf('RRN', match.index, written, digitsOf(written));
  });
}

export function findCards(text: string, label: string): Finding[] {
  return collect(CARD, text, (match) => {
    const [written, separator] = match;
    const digits = digitsOf(written);
    const lead = leadOf(match, label);
    // A number that is called a card is one even when mistyped, or of a domestic scheme that the library lacks.
    const isCard =
      CARD_LEAD.test(lead) ||
      ((separator !== undefined || (digits.length >= 14 && !isQuantity(match, lead))) &&
        cardNumber(digits, { luhnValidateUnionPay: true }).isValid);
    if (isCard) return findingOf('CARD', match.index, written, digits);
    // The first group may have been a year or a port, with the card right behind it.
    CARD.lastIndex = match.index + 4;
    return undefined;
  });
}
