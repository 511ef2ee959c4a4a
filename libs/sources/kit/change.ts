// The contract for changing a source. The query service only plans a `Change`. The approval service asks the source's
// `Writer` for an `Operation` for each step, shows its preview on a card, and sends it once a person has approved.
import type { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { ActionConfig } from '#libs/config';
import type { Booking } from '#libs/limiter';
import type { Preview, Step } from '#libs/messages';
import type { Run } from './run.ts';

/** A kind of write that a person can approve. The query and approval services both check a step against it. */
export interface Action extends ActionConfig {
  summary: Phrase;
  /**
   * For an action whose uses are listed in `opsgate.yaml`, such as MCP tools. These are shown in place of `summary`.
   */
  uses?: (policy: unknown) => Phrase[];
  /** Forbidden until `opsgate.yaml` opts in to it, and high risk even then. */
  optIn: boolean;
  /** Must refuse unknown keys. It must also accept its own output, because a planned step is parsed again. */
  args: z.ZodType;
}

/** A write that a program or recipe asks for. */
export interface Change {
  action: string;
  args: unknown;
  /** Its line in the evidence, such as `POST /zones/…/dns_records`. */
  summary: string;
  /** What it writes. A second write of the same thing waits for the next round. */
  target: string;
  /** Matches the `resource` of every read whose answer it would change. Such a read waits for the next round. */
  affects: RegExp[];
  /**
   * The call's result until the write is applied. Build it with the sandbox's `predicted`, from the arguments alone.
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

/** A write that took effect. Both parts are small JSON. */
export interface Receipt {
  /** What the call returns when the program resumes after the write. */
  response: unknown;
  /** Whatever an undo needs to find what was made, and to tell that it is ours and unchanged. */
  proof: unknown;
}

/** What a step would do, given the source's state now. */
export interface Inspection {
  preview: Preview;
  /** Set when the source is already as the step asks. `response` is what the call returns when the program resumes. */
  inPlace?: { response: unknown } | undefined;
  /** Small JSON that `send`, `readBack` and an undo need from this reading. Stored before the send, never shown. */
  memo?: unknown;
}

export type SendResult =
  | { kind: 'applied'; receipt: Receipt }
  /** The source answered that it did nothing. */
  | { kind: 'rejected'; reason: Phrase }
  /** Its rate limit turned the write away untouched, so it may be checked and sent again. */
  | { kind: 'throttled'; retryAfterMs?: number | undefined }
  /** A timeout, a dropped connection or a server error: it may have taken effect. */
  | { kind: 'unclear'; reason: Phrase };

/** One step, or the undo of one, ready to be shown and sent. */
export interface Operation {
  /**
   * Reads the current state. Throws an `OpsError` when the step cannot or may not be done.
   * The preview is compared with the card's before the send, so it must come out the same whether or not
   * `earlier`, the steps before this one in its plan, have been applied yet, and differ if anything else changed.
   */
  inspect(earlier: Step[]): Promise<Inspection>;
  /** Before the card: asks the source whether it would accept the write, to no effect. Throws an `OpsError` if not. */
  rehearse?(inspection: Inspection): Promise<void>;
  /** Waits for room under the rate limit, so that `send` goes out at once. */
  reserve(): Promise<void>;
  /** Exactly one write, never retried, over within the `sendTimeoutMs` of its timings. Does not throw. */
  send(inspection: Inspection): Promise<SendResult>;
  /** After an unclear send at `sentAt` (epoch ms): is its effect there now? `unknown` when reading cannot tell. */
  readBack(inspection: Inspection, sentAt: number): Promise<Receipt | 'absent' | 'unknown'>;
}

/**
 * The `args` of an undo step: what was stored about the step that it undoes. Its other fields are copied from that
 * step.
 */
export interface UndoArgs extends Pick<Inspection, 'preview' | 'memo'>, Pick<Receipt, 'proof'> {
  args: unknown;
}

/**
 * Holds the write credentials, so only the approval service makes one. It reads with the read credentials, through
 * `run`.
 */
export interface Writer {
  /** The instances that have write credentials. */
  writable: string[];
  /** What the step reads and writes, such as its zone. Plans that share a target are applied one after the other. */
  targetsOf(step: Step): string[];
  /**
   * For a source with a quota: reserves `calls` for `run.person`, for at most `forMs`, so that a plan does not run out.
   */
  book?(instance: string, calls: number, forMs: number, run: Run): Promise<Booking | undefined>;
  /** `step.args` have passed the action's schema. */
  change(step: Step, run: Run): Operation;
  /** The only way that a delete is ever sent. `step.args` is an `UndoArgs`, as in the `earlier` of its plan. */
  undo(step: Step, run: Run): Operation;
}
