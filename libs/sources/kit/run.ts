import type { Clock, Locale, Phrase, Window } from '#libs/base';
import type { Link, Scope } from '#libs/messages';
import type { Change, Planned } from './change.ts';

/** How a source's rules class one call, from its real arguments. `summary` is its line in evidence and audit. */
export type CallClass<Read> = { summary: string } &
  /** `resource` is what it reads, such as a path, for telling whether a planned write would change it. */
  (
    | { class: 'read'; read: Read; resource?: string | undefined }
    /** No setting allows it, or no rule knows it. `malformed` marks a mistake that a program's author can mend. */
    | { class: 'forbidden'; reason: Phrase; malformed?: boolean }
  );

/** One request's dealings with its sources: the gate that every call passes, and the evidence it leaves. */
export interface Run extends Clock, Locale {
  /** Aborts when the request is over or out of time. */
  signal: AbortSignal;
  /** What a recipe is about when it is not told. Empty for a change, which must name its target. */
  defaults: Scope;
  /** Whose share of a source's rate limit the calls are taken from. */
  person: string;

  /** Throws unless the asker is granted the source. For what is served from a cache, and so skips `pass`. */
  requireGrant(source: string): void;
  /** Pauses the run if a planned write would change `resource`. Likewise for what skips `pass`. */
  requireSettled(target: { source: string; instance: string }, resource: string): void;

  /**
   * The gate. Runs `send` only for a read of a granted source within the call budget; otherwise throws.
   * Either way the call is recorded. Whoever catches the error either recovers in full or calls `incomplete`;
   * an error that reaches a program makes the result incomplete whether or not the program catches it.
   */
  pass<Read, Result>(
    target: { source: string; instance: string },
    verdict: CallClass<Read>,
    send: (read: Read) => Promise<Result>,
  ): Promise<Result>;

  /**
   * Throws unless this request may ask for changes, and then records `attempt` as a refused call.
   * Call it before any read that is made only to recognize a write.
   */
  requireChanges(attempt?: { source: string; instance: string; summary: string }): void;
  /** The gate for a write: nothing is sent. Throws unless the policy allows the action and its arguments are valid. */
  plan(target: { source: string; instance: string }, change: Change): Planned;

  /** A token that stands for a personal value which no pattern could recognize. Programs never see the value. */
  conceal(value: string): string;
  /** The value behind such a token, for an argument to a source. Never put it in a summary, notice or error. */
  reveal(token: string): Promise<string | undefined>;
  /**
   * Hands over an application's data before it is returned. The names and addresses in it stay as they are for
   * programs, and become tokens on the way to a model, the audit log or a channel. `path` leads to the value, such
   * as its table and column, since keys are what tells a name.
   */
  markPeople(json: unknown, path?: string[]): void;

  /** Where a person can look at the same data, such as in Grafana. */
  link(link: Link): void;
  /** Printed under the answer, once each. */
  notice(text: Phrase): void;
  /** A notice that also marks the result incomplete: something failed or was cut. */
  incomplete(text: Phrase): void;
  /** A window that was really queried. */
  window(window: Window): void;
  /** Tells a waiting asker what is happening. Cheap to call often: only the latest is sent, at a bounded rate. */
  progress(text: Phrase): void;
}
