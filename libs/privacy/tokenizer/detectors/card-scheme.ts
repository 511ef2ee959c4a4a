import cardSchemes from 'credit-card-type';

const PREFIX_DIGITS = 8;

/**
 * The number prefixes of every card scheme, as ranges. They are grouped by first digit, with the most specific first.
 * Only the library's table is used, because the library's own search takes a hundred times as long.
 */
const PREFIXES = Map.groupBy(
  cardSchemes('')
    .flatMap(({ patterns, lengths }) =>
      patterns.map((pattern) => {
        const [first = '', last = first] = [pattern].flat().map(String);
        const [from, to] = [Number(first.padEnd(PREFIX_DIGITS, '0')), Number(last.padEnd(PREFIX_DIGITS, '9'))];
        return { first, from, to, lengths };
      }),
    )
    .sort((a, b) => b.first.length - a.first.length),
  ({ first }) => first.charAt(0),
);

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let position = 1; position <= digits.length; position++) {
    const digit = digits.charCodeAt(digits.length - position) - 0x30;
    sum += position % 2 === 1 ? digit : 2 * digit - (digit > 4 ? 9 : 0);
  }
  return sum % 10 === 0;
}

/** Whether the check digit is right, and a scheme issues numbers of this prefix and length. */
export function isCardNumber(digits: string): boolean {
  if (!passesLuhn(digits)) return false;
  const prefix = Number(digits.slice(0, PREFIX_DIGITS));
  const scheme = PREFIXES.get(digits.charAt(0))?.find(({ from, to }) => prefix >= from && prefix <= to);
  return scheme?.lengths.includes(digits.length) ?? false;
}
