import type { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { ActionConfig } from '#libs/config';
import type { Booking } from '#libs/limiter';
import type { Preview, Step } from '#libs/messages';
import type { Run } from './run.ts';

/** A kind of write that a person can approve. Pure, so that query and approval check a step by the same rules. */
export interface Action extends ActionConfig {
  summary: Phrase;
  /** For an action whose uses are listed in its source's section of `opsgate.yaml`: those, in place of `summary`. */
  uses?: (policy: unknown) => Phrase[];
  /** Forbidden until `opsgate.yaml` opts in to it, and high risk even then. */
  optIn: boolean;
  /** Strict, and it accepts its own output. */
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
  /** What the program gets meanwhile: only what the arguments fix, built with the sandbox's `predicted`. */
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
  /** What the program's call returns on replay. */
  response: unknown;
  /** Whatever an undo needs to find what was made, and to tell that it is ours and unchanged. */
  proof: unknown;
}

export interface Inspection {
  preview: Preview;
  /** Set when nothing needs doing: what the program's call returns on replay. */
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

/** One step, or the undoing of one, ready to be shown and performed. */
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
  /** Exactly one write, never retried, over within `SEND_TIMEOUT_MS`. Does not throw. */
  send(inspection: Inspection): Promise<SendResult>;
  /** After an unclear send at `sentAt` (epoch ms): is its effect there now? `unknown` when reading cannot tell. */
  readBack(inspection: Inspection, sentAt: number): Promise<Receipt | 'absent' | 'unknown'>;
}

export const SEND_TIMEOUT_MS = 15_000;

/** The `args` of an undo step. The rest of it is the step that it undoes. */
export interface Undoing extends Pick<Inspection, 'preview' | 'memo'>, Pick<Receipt, 'proof'> {
  args: unknown;
}

/** Holds the write credentials, so only the approval service makes one. Reads go through `run` with the read ones. */
export interface Writer {
  /** The instances that have write credentials. */
  writable: string[];
  /** What the step's check and its write rest on, such as its zone. Plans that share a target take turns. */
  targetsOf(step: Step): string[];
  /** Where a quota runs out: sets calls aside for `run.person`, for that long at most. */
  book?(instance: string, calls: number, forMs: number, run: Run): Promise<Booking | undefined>;
  /** `step.args` have passed the action's schema. */
  change(step: Step, run: Run): Operation;
  /** The only way that a delete is ever sent. `step.args` is an `Undoing`, as in the `earlier` of its plan. */
  undo(step: Step, run: Run): Operation;
}
