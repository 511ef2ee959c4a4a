import { randomBytes } from 'node:crypto';
import { CONCEALED } from '../concealer/concealer.ts';
import { asIssued, MENTIONED } from './token.ts';
import { createTokenizer } from './tokenizer.ts';

/** For text that leaves for good: each personal value or token becomes its kind, such as `[email]`, past restoring. */
export function anonymized(text: string): string {
  return createTokenizer(randomBytes(32), '')
    .tokenize(text)
    .replace(MENTIONED, (mention) => asIssued(mention).replace(/_.*/, ']').toLowerCase())
    .replace(CONCEALED, '[personal]');
}
