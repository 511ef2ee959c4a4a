// How tokens are spelled: those of the tokenizer first, then those of the concealer.

/** The kinds of personal data that the tokenizer finds by their pattern. */
export const TOKEN_KINDS = ['EMAIL', 'IP', 'PHONE', 'CARD', 'RRN', 'SSN', 'IBAN'] as const;

/** Stands where a secret was. Unlike a token, it cannot be restored. */
export const REMOVED = '[SECRET]';

/** With twelve hex digits, a conversation of 10,000 values has a collision once in five million. */
export const TOKEN_DIGITS = 12;

const KIND = `(?:${TOKEN_KINDS.join('|')})`;

/** A token exactly as it is issued. */
export const ISSUED = String.raw`\[${KIND}_[\da-f]{${TOKEN_DIGITS}}\]`;

/** A token as models hand it back: also without its brackets, in capitals, or escaped for Markdown or a pattern. */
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
/** A token for a name or an address, which programs do see. */
export const PERSON_TOKEN = /\[(NAME|ADDRESS)_[\da-f]{12}\]/g;
