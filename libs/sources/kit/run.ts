import type { Clock, Locale, Phrase, Window } from '#libs/base';
import type { Allowance, Link, Scope, Spending } from '#libs/messages';
import type { Change, Planned } from './change.ts';

/**
 * How a source classifies one call, based on the call's real arguments: either as a read or as forbidden. `summary` is
 * the call's line in the answer's evidence and in the audit log.
 */
export type CallClass<Read> = { summary: string } &
  /** `read` is handed to `send`. `resource`, such as a path, tells whether a planned write would change the result. */
  (
    | { class: 'read'; read: Read; resource?: string | undefined; cost?: Spending }
    /**
     * No setting allows the call, or no rule covers it. `malformed` marks a mistake that the program's author can fix.
     */
    | { class: 'forbidden'; reason: Phrase; malformed?: boolean }
  );

/** The instance of a source that a call goes to. */
interface Target {
  source: string;
  instance: string;
}

/**
 * What a source is given for the length of one request. Through it the source has each call checked and recorded,
 * protects personal data, and adds notes to the answer. `libs/gate` implements it.
 */
export interface Run extends Clock, Locale {
  /** Aborts when the request is over or out of time. */
  signal: AbortSignal;
  /**
   * The values, such as a zone, that a recipe uses when the question names none. Empty for a change, which must name
   * its target.
   */
  defaults: Scope;
  /** The person whose share of a source's rate limit is used by this request's calls. */
  person: string;
  /** Set for a watch, whose calls come out of the share of each quota that watches have. */
  allowance?: Allowance | undefined;

  // Reading

  /**
   * Every read goes through this. It runs `send` only if the call is a read, the asker is granted the source, and the
   * request has calls left. Otherwise it throws. Either way the call is recorded.
   *
   * A source that catches the error must recover in full or call `incomplete`. An error that reaches a program makes
   * the result incomplete, even if the program catches it.
   */
  pass<Read, Result>(target: Target, call: CallClass<Read>, send: (read: Read) => Promise<Result>): Promise<Result>;
  /** Throws unless the asker is granted the source. Call it before answering without `pass`, such as from a cache. */
  requireGrant(source: string): void;
  /** Records that the answer used what an earlier request had read. It checks the grant, as `pass` does. */
  reuse(target: Target, summary: string): void;
  /**
   * Stops the program here if a write that it has planned would change `resource`. The program resumes in the next
   * round, once the write is applied. `pass` already does this for a call that names its `resource`.
   */
  pauseIfAffected(target: Target, resource: string): void;

  // Changing

  /**
   * Adds a write to the plan, and sends nothing. Throws unless the policy allows the action and its arguments are
   * valid.
   */
  plan(target: Target, change: Change): Planned;
  /**
   * Throws if this request may not ask for changes, and then records `attempt` as a refused call.
   * Call it before any read that is made only to prepare a write.
   */
  requireChanges(attempt?: Target & { summary: string }): void;

  // Personal data

  /**
   * Returns a token to use in place of a personal value that no pattern could recognize. Programs see only the token.
   */
  conceal(value: string): string;
  /**
   * Returns the value behind a token from `conceal`, for use in an argument to a source. Never put the value in a
   * summary, notice or error.
   */
  reveal(token: string): Promise<string | undefined>;
  /**
   * Finds people's names and addresses in an application's data. Call it before returning the data. Programs still see
   * these values, but the values become tokens on the way to a model, the audit log or a channel. A name is recognized
   * by the key that holds it. For a value with no key, pass a `path`, such as its table and column.
   */
  markPeople(json: unknown, path?: string[]): void;

  // Notes on the answer

  /** Adds a link to where a person can look at the same data, such as in Grafana. */
  link(link: Link): void;
  /** Prints a line under the answer, once. A `first` line comes before the others, so that it is never cut. */
  notice(text: Phrase, place?: 'first'): void;
  /** Prints a line under the answer, and marks the result incomplete. Use it when something failed or was cut. */
  incomplete(text: Phrase): void;
  /** Records the window of time that was really queried, which may differ from the one asked for. */
  window(window: Window): void;
  /**
   * Tells a waiting asker what is happening. It is cheap to call often: only the latest text is sent, at a limited
   * rate.
   */
  progress(text: Phrase): void;
}
