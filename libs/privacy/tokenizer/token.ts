import { KINDS } from './finding.ts';

export const REMOVED = '[SECRET]';

/** Two of 10,000 values share twelve digits in one conversation out of five million. */
export const TOKEN_DIGITS = 12;

const KIND = `(?:${KINDS.join('|')})`;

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
