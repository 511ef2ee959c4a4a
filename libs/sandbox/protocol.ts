// The messages between the parent and a child process.
import { z } from 'zod';
import type { Clock, Language } from '#libs/base';
import type { Limits } from './limits.ts';

export interface RunStart {
  code: string;
  clock: Clock;
  language: Language;
  seed: string;
  functionNames: string[];
  constants: Record<string, unknown>;
  limits: Limits;
}

/** How one host call settled. Calls are numbered from 0, in the order that the program made them. */
export type Settlement = { call: number } & (
  | { kind: 'binary'; bytes: Uint8Array }
  | { kind: 'json'; json: string | undefined; predictionKey: string | undefined }
  | { kind: 'error'; message: string; code: string | undefined }
  | { kind: 'pause' }
);

/**
 * One stretch of computing. The child starts the program if `start` is set, hands it each settlement, and reports when
 * the program waits or ends.
 */
export interface Turn {
  start?: RunStart;
  settlements: Settlement[];
}

export type Command = { run: number } & (({ kind: 'turn' } & Turn) | { kind: 'drop' });

/** Parses one JSON text. An empty string stands for `undefined`. */
const Json = z.string().transform((text, context): unknown => {
  try {
    return text === '' ? undefined : JSON.parse(text);
  } catch {
    context.addIssue('Not JSON');
    return z.NEVER;
  }
});

const ReportedEnding = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['returned', 'observed']), value: Json }),
  z.object({ kind: z.literal('threw'), message: z.string(), failedCall: z.int().optional() }),
  z.object({ kind: z.literal('paused') }),
  z.object({
    kind: z.literal('stopped'),
    limit: z.enum([
      'cpu',
      'memory',
      'stack',
      'calls_in_flight',
      'calls',
      'arguments',
      'traffic',
      'output',
      'console',
      'crashed',
    ]),
  }),
]);
export type ReportedEnding = z.input<typeof ReportedEnding>;

/** What happened in one turn. The report comes from a process that runs generated code, so it is validated. */
export const TurnReport = z.object({
  calls: z.array(z.object({ name: z.string(), args: z.array(Json) })),
  logs: z.array(z.string()),
  /** The CPU time of the whole run so far. */
  cpuMs: z.number(),
  ending: ReportedEnding.optional(),
});
export type TurnReport = z.output<typeof TurnReport>;
export type RawTurnReport = z.input<typeof TurnReport>;

/** A child's first message. Every later one is the report of a turn. */
export const READY = 'ready';
