import type { Phrase } from './language.ts';

/** Why a request ended without an answer. The asker is told each of these differently. */
type Failure =
  /** The question lacks something or names something unknown; the message asks back. */
  | 'clarify'
  /** Policy said no. Asking again or in other words will not help. */
  | 'refused'
  | 'failed';

interface OpsErrorOptions extends ErrorOptions {
  /** Stable, in snake case. Safe to log, unlike the message. */
  code: string;
  failure?: Failure;
  retryable?: boolean;
  /** How long the other side asked us to wait. */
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

  /** A plain string is for text that only an admin, a program or a model reads. */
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

/** Policy or the set-up says no, so neither a retry nor a model's repair is tried. */
export const refusal = (code: string, reason: Phrase): OpsError => new OpsError(reason, { code, failure: 'refused' });

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
