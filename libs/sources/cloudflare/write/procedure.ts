import { z } from 'zod';
import { OpsError, type Phrase } from '#libs/base';
import type { Condition, Preview, Step } from '#libs/messages';
import type { ActionDefinition, Fields } from '../catalog/actions/definition.ts';
import type { LiveState, ZoneFacts } from './live-state.ts';

const Json = z.record(z.string(), z.unknown());

export const Write = z.object({
  method: z.enum(['post', 'put', 'patch', 'delete']),
  path: z.string(),
  body: Json.optional(),
  jurisdiction: z.string().optional(),
});
export type Write = z.infer<typeof Write>;

/** A record, rule, bucket or setting that a step creates or edits. */
export interface Resource extends Pick<Write, 'path' | 'jurisdiction'> {
  /** The resource's settings, including secrets. */
  state: Fields;
  createdAt?: string | null | undefined;
  /** When the resource was last written, by anyone. */
  writtenAt?: string | null | undefined;
  /** Set when the state holds a value that only the step's own write can have put there. */
  isMarked?: boolean;
  /** The `result` that Cloudflare returns for a write of this resource. */
  result: unknown;
}

/** A hash of a resource's settings and the time of its last write. Comparing two tells whether it has changed. */
export const Fingerprint = z.object({ digest: z.string(), writtenAt: z.number().nullable() });
export type Fingerprint = z.infer<typeof Fingerprint>;

/**
 * The data saved when a step is inspected, for use in sending, reading back and undoing it. It is stored with the plan.
 */
export const Memo = z.object({
  version: z.literal(1),
  write: Write,
  /** What the resource's settings will include once the write has taken effect. */
  state: Json,
  /** For an edit: the resource as it was, and the write that puts it back. */
  prior: Fingerprint.extend({ restore: Write }).optional(),
  /** For a new rule: the ids of the rules that were there before. The rule with another id is the new one. */
  others: z.array(z.string()).optional(),
});
export type Memo = z.infer<typeof Memo>;

export interface Warning extends Phrase {
  highRisk?: boolean;
}

type Heading = Pick<Preview, 'title' | 'zone'>;

/** What a step would do: nothing, because the result is already in place, or one write, with its diff and warnings. */
export type Examination = Heading &
  (
    | { inPlace: Fields; result: unknown; warnings?: Phrase[] }
    | (Pick<Preview, 'before' | 'after' | 'irreversible'> &
        Pick<Memo, 'write' | 'state' | 'others'> & {
          warnings: (Warning | false | undefined)[];
          /** For an edit: the resource as it is now, and the write that would restore it. */
          prior?: { resource: Resource; restore: Write } | undefined;
        })
  );

/**
 * Returns the arguments of the plan's earlier steps that use an action. Those steps may or may not have been applied.
 */
export type EarlierSteps = <Args>(action: ActionDefinition<Args>) => Args[];

/** The zone that a step changes, with the means to read its state as it will be after the plan's earlier steps. */
export interface ZoneView {
  live: LiveState;
  zone: ZoneFacts;
  earlier: EarlierSteps;
}

/**
 * Caches each step's parsed arguments. Every step reads all earlier steps, so a long plan would be parsed repeatedly.
 */
const parsedArgs = new WeakMap<Step, unknown>();

export function parseEarlierSteps(steps: Step[]): EarlierSteps {
  return <Args>({ name, args }: ActionDefinition<Args>) =>
    steps
      .filter(({ action }) => action === name)
      .map((step) => {
        if (!parsedArgs.has(step)) parsedArgs.set(step, args.parse(step.args));
        return parsedArgs.get(step) as Args;
      });
}

export interface Reach {
  zoneId: string;
  /** Conditions of a traffic form. */
  where: Condition[];
  /** Why the step is wide whatever its figures are. With `never`, no figure makes it wide. */
  wide?: Phrase | 'never' | undefined;
  /** What the firewall's events name as having stopped a request. Absent if the step stops none. */
  stopsBy?: 'rule' | 'securityLevel';
}

/**
 * The code specific to one action. The shared code for sending, reading back and undoing is built on this interface.
 */
export interface Procedure<Args = unknown> {
  action: ActionDefinition<Args>;
  /** Reads the current state, applies the plan's earlier steps to it in memory, and says what this step would do. */
  examine(live: LiveState, args: Args, earlier: EarlierSteps, forMs: number | undefined): Promise<Examination>;
  /** For a timed action: says what the step puts in force. Two steps that give the same text are the same change. */
  holds?(args: Args): string;
  /** For a mitigation: the requests that it acts on. Its impact and its effect are read from them. */
  reach?(args: Args): Reach;
  /** Finds the resource that the step wrote. It is absent when the write leaves nothing to read, as a purge does. */
  locate?: {
    /** The resource in Cloudflare's reply to the write. */
    fromReply(result: unknown, args: Args, memo: Memo): Resource | undefined;
    /** Reads the resource at `path` afresh. Without a path, looks for the resource that the step would have created. */
    find(live: LiveState, args: Args, memo: Memo, path: string | undefined): Promise<Resource | undefined>;
  };
  /** What people need to know once the step is applied, from Cloudflare's `result`. */
  afterwards?(result: unknown, args: Args): Phrase | undefined;
  /**
   * Throws if the undo would remove more than the step added. Otherwise returns the warnings for the undo's card.
   * `writes` lists the undo plan's writes so far, in order, ending with this step's write.
   */
  checkUndo?(live: LiveState, args: Args, memo: Memo, writes: Write[]): Promise<Warning[]>;
  /**
   * For a step that adds one part to a resource that others write too: works out its undo from the resource as it is
   * now. Other steps are undone only while the whole resource is as they left it. `path` is the resource that was written,
   * and `earlier` holds the steps of this action that the same plan takes back first.
   */
  removePart?(
    live: LiveState,
    args: Args,
    memo: Memo,
    path: string | undefined,
    earlier: Args[],
  ): Promise<{ removal: Removal; warnings: Warning[] }>;
}

/** The write that removes a step's part of a resource, unless the part is `gone` or someone has `changed` it. */
export type Removal = Write | 'gone' | 'changed';

export function defineProcedure<Args>(
  procedure: Pick<Procedure<Args>, 'action'> & NoInfer<Omit<Procedure<Args>, 'action'>>,
): Procedure<Args> {
  return procedure;
}

/** The error for a step that cannot be applied to the current state. */
export function impossibleChange(en: string, ko: string): OpsError {
  return new OpsError({ en, ko }, { code: 'change_impossible', failure: 'refused' });
}
