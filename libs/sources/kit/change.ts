// The contract for changing a source. The query service only plans a `Change`. The approval service asks the source's
// `Writer` for an `Operation` for each step, shows its preview on a card, and sends it once a person has approved.
import type { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { ActionConfig } from '#libs/config';
import type { Words } from '#libs/forms';
import type { Booking } from '#libs/limiter';
import type { Impact, Preview, Step } from '#libs/messages';
import type { Run } from './run.ts';

/** A kind of write that a person can approve. The query and approval services both check a step against it. */
export interface Action extends ActionConfig {
  summary: Phrase;
  /**
   * Lists the action's uses, when `opsgate.yaml` defines them (as for MCP tools). They are shown in place of `summary`.
   */
  uses?: (policy: unknown) => Phrase[];
  /** If true, the action is forbidden until `opsgate.yaml` opts in to it, and is high risk even then. */
  optIn: boolean;
  /**
   * The schema of the arguments. It must refuse unknown keys. It must also accept its own output, because a planned
   * step is parsed again.
   */
  args: z.ZodType;
  /**
   * Present if a step may have a time limit, after which its undo is sent. With `aloneIfNarrow`, an approver may approve
   * their own short step, unless its impact is wide.
   */
  timed?: {
    aloneIfNarrow: boolean;
    /** The source ends the change by itself this long after it began, so it cannot be extended beyond that. */
    lapsesAfterMs?: number;
  };
}

/** What people call some of a source's changes, when they ask to undo or extend one. */
export interface ChangeKind extends Words {
  actions: string[];
  /**
   * The answer to a request to lift one, when opsgate made none. Without it, the message is read like any other, and
   * may become a change of its own.
   */
  ifNone?: Phrase;
}

/** A write that a program or recipe asks for. */
export interface Change {
  action: string;
  args: unknown;
  forMs?: number | undefined;
  /** The write's line in the answer's evidence, such as `POST /zones/…/dns_records`. */
  summary: string;
  /**
   * Names the thing that is written. A second write to the same target waits for the next round, which is when the
   * program resumes after the planned writes are applied.
   */
  target: string;
  /**
   * Patterns that match the `resource` of every read that this write would affect. Such a read waits for the next
   * round.
   */
  affects: RegExp[];
  /**
   * The result that the program gets from the call until the write is applied. Build it with the sandbox's `predicted`,
   * from the arguments alone.
   */
  prediction?: unknown;
}

/** A write that the gate has let into the plan. A program's function resolves to this in place of a result. */
export class Planned {
  readonly step: Step;
  readonly prediction: unknown;

  constructor(step: Step, prediction: unknown) {
    this.step = step;
    this.prediction = prediction;
  }
}

/** The record of a write that took effect. Its fields are small JSON values. */
export interface Receipt {
  /** What the call returns when the program resumes after the write. */
  response: unknown;
  /**
   * The data that an undo needs to find what was written, and to check that opsgate wrote it and that it is unchanged.
   */
  proof: unknown;
  /** Shown under the applied step, such as a new zone's name servers. */
  note?: Phrase | undefined;
}

/** What a step would do, given the source's state now. */
export interface Inspection {
  preview: Preview;
  /** Set when the source is already as the step asks. `response` is what the call returns when the program resumes. */
  inPlace?: { response: unknown } | undefined;
  /** A small JSON value that `send`, `readBack` and an undo need. It is stored before the send and never shown. */
  memo?: unknown;
  /**
   * For a timed action: names what the step puts in force, such as one address's block in one zone. A later step with
   * the same name extends the first, or ends its time limit.
   */
  holds?: string | undefined;
}

export type SendResult =
  | { kind: 'applied'; receipt: Receipt }
  /** The source answered that it did nothing. */
  | { kind: 'rejected'; reason: Phrase }
  /** The source's rate limit refused the write before it had any effect, so it may be checked and sent again. */
  | { kind: 'throttled'; retryAfterMs?: number | undefined }
  /** There was a timeout, a dropped connection or a server error. The write may have taken effect. */
  | { kind: 'unclear'; reason: Phrase };

/** One step, or the undo of one, ready to be shown and sent. */
export interface Operation {
  /**
   * Reads the source's current state. Throws an `OpsError` when the step cannot or may not be done. `earlier` holds the
   * steps that come before this step in its plan.
   *
   * Before the send, the preview is compared with the preview on the card. It must therefore be the same whether or not
   * the earlier steps have been applied, and must differ if anything else has changed.
   */
  inspect(earlier: Step[]): Promise<Inspection>;
  /**
   * Asks the source whether it would accept the write, without changing anything. Throws an `OpsError` if it would not.
   * Called before the card is shown.
   */
  rehearse?(inspection: Inspection): Promise<void>;
  /**
   * Reads the traffic that the step would have met. It does not throw: an impact that cannot be read is wide. So is
   * one that is wide together with the plan's `earlier` steps.
   */
  impact?(earlier: Step[]): Promise<Impact>;
  /** Says what the step has stopped since it was sent, and how the symptom has moved. It does not throw. */
  effect?(applied: UndoArgs, sentAt: number): Promise<Phrase>;
  /** Waits for room under the rate limit, so that `send` goes out at once. */
  reserve(): Promise<void>;
  /** Sends exactly one write and never retries. It ends within the writer's `sendTimeoutMs`, and does not throw. */
  send(inspection: Inspection): Promise<SendResult>;
  /**
   * Checks whether a send with an unclear result took effect. `sentAt` is the time of that send, in epoch milliseconds.
   * Returns `unknown` when reading the source cannot tell.
   */
  readBack(inspection: Inspection, sentAt: number): Promise<Receipt | 'absent' | 'unknown'>;
}

/**
 * The `args` of an undo step. They hold what was stored about the original step. The undo step's other fields are
 * copied from the original step.
 */
export interface UndoArgs extends Pick<Inspection, 'preview' | 'memo'>, Pick<Receipt, 'proof'> {
  args: unknown;
}

/**
 * Lets the steps of a large plan share their reads. For a `card`, any read may serve every step. In a `wave` the write
 * follows at once, so whatever the step overwrites or removes must still be read afresh.
 */
export type Sharing = 'card' | 'wave';

/**
 * Makes the operations that change a source. A writer holds the write credentials, so only the approval service creates
 * one. Its reads use the read credentials and go through `run`.
 */
export interface Writer {
  /** The instances that have write credentials. */
  writable: string[];
  /**
   * Names what the step reads and writes, such as its zone. Plans that share a target are applied one after the other.
   */
  targetsOf(step: Step): string[];
  /** Where a write goes, from its inspection's `memo`. With it, the source can find the write in its own log. */
  pathOf?(memo: unknown): string;
  /**
   * Reserves `calls` calls of the source's quota for `run.person`, for at most `forMs`, so that a plan does not run out
   * of quota. Only a source with a quota has this method.
   */
  book?(instance: string, calls: number, forMs: number, run: Run): Promise<Booking | undefined>;
  /** How long until the quota has room for `calls` calls that give way to everyone else's. */
  roomInMs?(instance: string, calls: number, run: Run): Promise<number>;
  /** Makes the operation for a step. `step.args` has already passed the action's schema. */
  change(step: Step, run: Run, sharing?: Sharing): Operation;
  /**
   * Makes the operation that undoes a step. This is the only way that a delete is ever sent. `step.args` is an
   * `UndoArgs`, and so are the `args` of the `earlier` steps that `inspect` receives.
   */
  undo(step: Step, run: Run, sharing?: Sharing): Operation;
}
