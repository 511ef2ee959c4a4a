import { z } from 'zod';
import { OpsError, type Phrase } from '#libs/base';
import type { Preview, Step } from '#libs/messages';
import type { ActionDefinition, Fields } from '../catalog/actions/definition.ts';
import type { Site, ZoneFacts } from './live-state.ts';

const Json = z.record(z.string(), z.unknown());

export const Write = z.object({
  method: z.enum(['post', 'put', 'patch', 'delete']),
  path: z.string(),
  body: Json.optional(),
  jurisdiction: z.string().optional(),
});
export type Write = z.infer<typeof Write>;

/** Something in Cloudflare that a step makes or edits: a record, a rule, a bucket. */
export interface Thing extends Pick<Write, 'path' | 'jurisdiction'> {
  /** Its settings, with secrets. */
  state: Fields;
  createdAt?: string | null | undefined;
  /** When anyone last wrote it. */
  writtenAt?: string | null | undefined;
  /** What Cloudflare answers to a write of it. */
  result: unknown;
}

/** Enough of a thing to tell later whether it has changed. */
export const Mark = z.object({ digest: z.string(), writtenAt: z.number().nullable() });
export type Mark = z.infer<typeof Mark>;

export const Memo = z.object({
  version: z.literal(1),
  write: Write,
  /** What the thing's state will include once the write has taken effect. */
  state: Json,
  /** For an edit: the thing as it was, and the write that puts it back. */
  prior: Mark.extend({ restore: Write }).optional(),
  /** The ids of its neighbours, where only that tells a new thing from them. */
  others: z.array(z.string()).optional(),
});
export type Memo = z.infer<typeof Memo>;

export interface Warning extends Phrase {
  highRisk?: boolean;
}

type Heading = Pick<Preview, 'title' | 'zone'>;

export type Finding = Heading &
  (
    | { inPlace: Fields; result: unknown }
    | (Pick<Preview, 'before' | 'after' | 'irreversible'> &
        Pick<Memo, 'write' | 'state' | 'others'> & {
          warnings: (Warning | false | undefined)[];
          /** For an edit. */
          prior?: { thing: Thing; restore: Write } | undefined;
        })
  );

/** The arguments of the plan's earlier steps of one action. They may or may not have been applied yet. */
export type PreviousTurn = <Args>(action: ActionDefinition<Args>) => Args[];

/** The zone that a step changes, and how to read it as the earlier steps leave it. */
export interface ZoneView {
  site: Site;
  zone: ZoneFacts;
  earlier: PreviousTurn;
}

/** Every step looks at all before it, so a plan would otherwise be parsed once for each of its steps. */
const parsedArgs = new WeakMap<Step, unknown>();

export function earlierOf(steps: Step[]): PreviousTurn {
  return <Args>({ name, args }: ActionDefinition<Args>) =>
    steps
      .filter(({ action }) => action === name)
      .map((step) => {
        if (!parsedArgs.has(step)) parsedArgs.set(step, args.parse(step.args));
        return parsedArgs.get(step) as Args;
      });
}

/** How one action is performed. Sending, reading back and undoing follow from these in the same way for all. */
export interface Procedure<Args = unknown> {
  action: ActionDefinition<Args>;
  /** Reads the current state, with `earlier` laid over it, and says what the step would do. */
  examine(site: Site, args: Args, earlier: PreviousTurn): Promise<Finding>;
  /** Absent when the write leaves nothing that can be read. */
  trace?: {
    /** The thing in Cloudflare's answer to the write. */
    inAnswer(result: unknown, args: Args, memo: Memo): Thing | undefined;
    /** The thing as it is now: the one at `path`, or without it the one that the step would have made. */
    find(site: Site, args: Args, memo: Memo, path: string | undefined): Promise<Thing | undefined>;
  };
  /**
   * Throws if undoing would take more than the step gave, and says what its diff does not show. `writes` are those of the
   * plan's undo steps so far, in order, and the last is this step's own.
   */
  checkUndo?(site: Site, args: Args, memo: Memo, writes: Write[]): Promise<Warning[]>;
}

export function defineProcedure<Args>(
  procedure: Pick<Procedure<Args>, 'action'> & NoInfer<Omit<Procedure<Args>, 'action'>>,
): Procedure<Args> {
  return procedure;
}

/** A step that cannot be done as things stand. */
export function cannot(en: string, ko: string): OpsError {
  return new OpsError({ en, ko }, { code: 'change_impossible', failure: 'refused' });
}
