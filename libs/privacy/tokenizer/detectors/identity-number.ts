import { isCardNumber } from './card-scheme.ts';
import { collect, onlyDigits, createFinding, introducedBy, standalone, type Finding } from './finding.ts';
import { labelledAs } from './label.ts';

const BIRTH_DATE = String.raw`\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])`;
/**
 * A Korean resident registration number. Only its shape is checked, because the last digit is not a checksum in numbers
 * issued since October 2020.
 */
const RESIDENT = standalone(String.raw`${BIRTH_DATE}(?: ?- ?| )?[1-8]\d{6}`);
const isCalledResident = labelledAs(
  /rrn|ssn|jumin|resident(?:[ _-]?(?:id|reg\.?|registration))?|(?:foreigner|alien)[ _-]?registration|national[ _-]?id|주민|등록\s?번호/,
);
/** Words that suggest a resident number a little further on, as in "the resident number of the child, 1203…". */
const RESIDENT_NEARBY = /rrn|resident(?!.*(?:memory|bytes|size))|jumin|ssn|주민|등록\s?번호/i;
const NEARBY_CHARACTERS = 24;

/** A US Social Security number, in which no group is all zeros. Taxpayer numbers begin with 9, and match too. */
const SOCIAL_SECURITY = standalone(String.raw`(?!000)\d{3}[ .-]?(?!00)\d\d[ .-]?(?!0000)\d{4}`);
const isCalledSocialSecurity = labelledAs(/ssn|social[ _-]?security|(?<![a-z])i?tin|tax(?:payer)?[ _-]?id|사회\s?보장/);

const GROUPED = [' ', '[.]', '-'].map((gap) => String.raw`${gap}(?:\d{4}${gap}\d{4}${gap}\d{4}|\d{6}${gap}\d{4,5})`);
const CARD = standalone(String.raw`[2-69]\d{3}(?:${GROUPED.join('|')}|\d{9,15})`);
const isCalledCard = labelledAs(/(?<!dis|wild)card|(?<![a-z])(?:pan|cc)|카드/);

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
    const digits = onlyDigits(written);
    // Thirteen bare digits that start with 1 may be a time in milliseconds that happens to begin like a birth date.
    const mayBeOther = written === digits && (written.startsWith('1') || isQuantity(match, label));
    const nearby = (index === 0 ? label : text.slice(0, index)).slice(-NEARBY_CHARACTERS);
    const isResident = !mayBeOther || RESIDENT_NEARBY.test(nearby) || isCalledResident(match, label);
    return isResident ? createFinding('RRN', index, written, digits) : undefined;
  });
}

export function findSocialSecurityNumbers(text: string, label: string): Finding[] {
  return collect(SOCIAL_SECURITY, text, (match) => {
    const { 0: written, index } = match;
    const isOne = /^\d{3}-\d\d-/.test(written) || isCalledSocialSecurity(match, label);
    return isOne ? createFinding('SSN', index, written, onlyDigits(written)) : undefined;
  });
}

export function findCards(text: string, label: string): Finding[] {
  return collect(CARD, text, (match) => {
    const written = match[0];
    const digits = onlyDigits(written);
    // A number that is labelled as a card counts as a card, even when it is mistyped or belongs to a domestic scheme
    // that the library lacks.
    const isCard =
      (isCardNumber(digits) && (written !== digits || (digits.length >= 14 && !isQuantity(match, label)))) ||
      isCalledCard(match, label);
    if (isCard) return createFinding('CARD', match.index, written, digits);
    // The first group may have been a year or a port, with the card right behind it.
    CARD.lastIndex = match.index + 4;
    return undefined;
  });
}
