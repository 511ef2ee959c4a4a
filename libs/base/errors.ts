import type { Phrase } from './language.ts';

/** Why a request ended without an answer. The asker is told each of these differently. */
type Failure =
  /** The question lacks something or names something unknown; the message asks back. */
  | 'clarify'
  /** The policy forbids the request. Asking again or in other words will not help. */
  | 'refused'
  | 'failed';

interface OpsErrorOptions extends ErrorOptions {
  /** A stable name for the error, in snake case. The code is safe to log, unlike the message. */
  code: string;
  failure?: Failure;
  retryable?: boolean;
  /** How long to wait before trying again, as an API or the rate limiter asked. */
  retryAfterMs?: number;
}

/** An expected failure. Its message is written for the asker: the cause, then the remedy. */
export class OpsError extends Error {
  override readonly name = 'OpsError';
  readonly phrase: Phrase;
  readonly code: string;
  readonly failure: Failure;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;

  /** `message` may be a plain string, with no translation, when only an admin, a program or a model reads it. */
  constructor(message: Phrase | string, options: OpsErrorOptions) {
    const phrase = typeof message === 'string' ? { en: message, ko: message } : message;
    super(phrase.en, options);
    this.phrase = phrase;
    this.code = options.code;
    this.failure = options.failure ?? 'failed';
    this.retryable = options.retryable ?? false;
    this.retryAfterMs = options.retryAfterMs;
  }
}

/**
 * Creates the error for something that the policy or the set-up forbids. It is not retried, and no model is asked to
 * repair the program.
 */
export const refusal = (code: string, reason: Phrase): OpsError => new OpsError(reason, { code, failure: 'refused' });

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
