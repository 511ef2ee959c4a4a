// The changes that opsgate itself made. They are on the timeline at once, while a source's own log may lag.
import type { Phrase } from '#libs/base';
import type { TimelineEntry } from './entry.ts';

/** One step of an approved plan, or the undo of one, that was sent. */
export interface OwnWrite {
  /** When it was sent, in ISO 8601. */
  at: string;
  source: string;
  /** The name of the action. An undo has that of the step that it undoes. */
  action: string;
  effect: 'create' | 'update' | 'delete';
  /** Where it was sent, as `Writer.pathOf` gave it. */
  path?: string | undefined;
  /** These four are as the card showed them. */
  title: Phrase;
  zone?: string | undefined;
  before: unknown;
  after: unknown;
  /** False if opsgate never learned whether the write took effect. */
  confirmed: boolean;
  /** Absent, like the approver, for a reader who may not see who uses opsgate. */
  asker?: string | undefined;
  request: NonNullable<TimelineEntry['request']>;
  /** Set when the write is a step in the life of a change with a time limit. */
  timed?: Mitigation['timed'] | undefined;
}

export interface Mitigation extends OwnWrite {
  timed: {
    stage: 'applied' | 'extended' | 'lifted' | 'undone';
    /** The title of what was put in force, which a lifting's own title only refers to. */
    title: Phrase;
    endsAt?: string | undefined;
    /** Set when only the end was moved, and nothing was sent to the source. */
    isRenewal?: true | undefined;
  };
}

/** The actor of a change whose asker is not shown. */
export const OPSGATE = 'opsgate';

/** Makes an entry from what every source's writes have in common. A source that knows more can add to it. */
export function entryOfWrite({ at, source, title, zone, confirmed, asker, request }: OwnWrite): TimelineEntry {
  return {
    at,
    source,
    kind: null,
    actor: asker ?? OPSGATE,
    summary: confirmed ? title : { en: `${title.en} (not confirmed)`, ko: `${title.ko} (적용 여부 확인 불가)` },
    target: null,
    difference: null,
    zone: zone ?? null,
    hosts: [],
    request,
  };
}
