// The formats of the tokens that replace personal data. The tokenizer's formats come first, then the concealer's.

/** The kinds of personal data that the tokenizer finds by their pattern. */
export const TOKEN_KINDS = ['EMAIL', 'IP', 'PHONE', 'CARD', 'RRN', 'SSN', 'IBAN'] as const;

/** The text that replaces a secret. Unlike a token, it cannot be restored. */
export const REMOVED = '[SECRET]';

/**
 * The number of hex digits in a token. With twelve, one in five million conversations of 10,000 values has a collision.
 */
export const TOKEN_DIGITS = 12;

const KIND = `(?:${TOKEN_KINDS.join('|')})`;

/** A token exactly as it is issued. */
export const ISSUED = String.raw`\[${KIND}_[\da-f]{${TOKEN_DIGITS}}\]`;

/**
 * Matches a token in the forms that models write it. A token may have lost its brackets, have its digits in capitals,
 * or be escaped for Markdown or for a regular expression.
 */
export const MENTIONED = new RegExp(
  String.raw`\\?\[${KIND}\\?_[\da-fA-Fx]{1,32}\\?\]|(?<![A-Za-z\d])${KIND}\\?_[\da-fA-F]{${TOKEN_DIGITS}}(?![A-Za-z\d])`,
  'g',
);

export function asIssued(mention: string): string {
  const [kind, digits = ''] = mention.replace(/[\\[\]]/g, '').split('_');
  return `[${kind}_${digits.toLowerCase()}]`;
}

/** Any token of a concealer. `PII` stands for a value that the policy marks `pii`, which programs never see. */
export const CONCEALED = /\[(?:PII|NAME|ADDRESS)_[\da-f]{12}\]/g;
/** A token for a person's name or address. Unlike with `PII`, programs do see the real value. */
export const PERSON_TOKEN = /\[(NAME|ADDRESS)_[\da-f]{12}\]/g;
