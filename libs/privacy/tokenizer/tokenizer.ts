import { createHmac, hash, randomBytes } from 'node:crypto';
import { CONCEALED, asIssued, MENTIONED, TOKEN_DIGITS } from '../tokens.ts';
import { CREDENTIALS, findExact } from './detectors/credential.ts';
import type { Detector, Finding, Span } from './detectors/finding.ts';
import { NAMED_SECRETS } from './detectors/named-secret.ts';
import { restoreJson, tokenizeJson } from './json.ts';
import { rewriteLiterals } from './program-literals.ts';
import { scan, type ScanRules } from './scan.ts';

/** A known secret that is shorter than this is taken for a placeholder. Removing it everywhere would ruin the text. */
const MIN_SECRET_CHARACTERS = 4;

/** Swaps personal data for tokens and back. It can restore only what it has tokenized itself. */
export interface Tokenizer {
  /** Replaces personal data with tokens, and removes secrets for good. Existing tokens pass through unchanged. */
  tokenize(text: string): string;
  /** Tokenizes a copy of parsed JSON, keys included. A number that is a secret or a phone number becomes a string. */
  tokenizeValue<T>(json: T): T;
  /**
   * Removes only the known secrets and the credentials that have an unmistakable shape. It is for text that opsgate
   * wrote, where "token: string" is prose.
   */
  removeCredentials(text: string): string;
  restore(text: string): string;
  restoreValue<T>(json: T): T;
  /** Restores the tokens in a program's string, template and pattern literals, without changing its syntax. */
  restoreCode(code: string): string;
  /** The tokens in the text that this tokenizer never issued. */
  unknownTokens(text: string): string[];
}

/**
 * Creates a tokenizer. The same `key` and `conversation` give the same tokens in every process. The values in `secrets`
 * are removed wherever they appear.
 */
export function createTokenizer(key: Buffer, conversation: string, secrets: string[] = []): Tokenizer {
  const exact = secrets.map((secret) => secret.trim()).filter((secret) => secret.length >= MIN_SECRET_CHARACTERS);
  const findKnown: Detector<Span> = (text) => findExact(text, exact);
  const tokens: Partial<Record<Finding['kind'], Map<string, string>>> = {};
  const values = new Map<string, string>();
  let conversationKey: string | undefined;

  function mint(kind: string, normal: string, attempt = 0): string {
    conversationKey ??= createHmac('sha256', key).update(conversation).digest('hex');
    // A hash with a fixed-length key in front is a sound MAC when it is cut this short. It costs a third of an HMAC.
    const digest = hash('sha256', `${conversationKey}${kind}:${attempt}:${normal}`);
    const token = `[${kind}_${digest.slice(0, TOKEN_DIGITS)}]`;
    return values.has(token) ? mint(kind, normal, attempt + 1) : token;
  }

  function issue({ kind, value, normal }: Finding): string {
    const ofKind = (tokens[kind] ??= new Map<string, string>());
    const known = ofKind.get(normal);
    const token = known ?? mint(kind, normal);
    if (!known) ofKind.set(normal, token);
    // A token restores to the first spelling seen, which a source most likely holds. If the normalized spelling turns
    // up later, the token restores to that instead.
    if (!known || value === normal) values.set(token, value);
    return token;
  }

  function restore(text: string, escape = (value: string) => value): string {
    return text.replace(MENTIONED, (mention) => {
      const value = values.get(asIssued(mention));
      return value === undefined ? mention : escape(value);
    });
  }

  const rules: ScanRules = { secrets: [findKnown, ...CREDENTIALS, ...NAMED_SECRETS], issue };
  return {
    tokenize: (text) => scan(text, '', rules),
    tokenizeValue: <T>(json: T) => tokenizeJson(json, (text, label) => scan(text, label, rules)) as T,
    removeCredentials: (text) => scan(text, '', { secrets: [findKnown, ...CREDENTIALS] }),
    restore: (text) => restore(text),
    restoreValue: <T>(json: T) => restoreJson(json, restore) as T,
    restoreCode: (code) => rewriteLiterals(code, restore),
    unknownTokens: (text) => [...new Set(text.match(MENTIONED))].filter((mention) => !values.has(asIssued(mention))),
  };
}

/** Free text with each credential and named secret replaced by `REMOVED`. Personal data is left alone. */
export function withoutSecrets(text: string): string {
  return scan(text, '', { secrets: [...CREDENTIALS, ...NAMED_SECRETS] });
}

/**
 * Anonymizes text that leaves opsgate for good. Each personal value or token is replaced by its kind, such as
 * `[email]`, and cannot be restored.
 */
export function anonymized(text: string): string {
  return createTokenizer(randomBytes(32), '')
    .tokenize(text)
    .replace(MENTIONED, (mention) => asIssued(mention).replace(/_.*/, ']').toLowerCase())
    .replace(CONCEALED, '[personal]');
}
