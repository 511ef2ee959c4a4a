// What an examination finds, as plain data. Times are ISO instants, and a figure is in the `unit` beside it.
import type { Phrase, Window } from '#libs/base';

export type Unit = 'percent' | 'ms' | 'perMinute';

/** A part of the events, as the value of each of some fields of the dataset. The empty slice holds every event. */
export type Slice = Record<string, string>;

export interface Examination {
  /** It is `normal` only if every symptom was read, and the data was enough to judge. */
  verdict: 'normal' | 'abnormal' | 'unknown';
  /** The period that was judged. A finding's onset can lie before it. */
  window: Window;
  /** The worst comes first. */
  findings: Finding[];
  /** Every symptom that the source declares, in its order. Over several members, each has the worst state of any. */
  symptoms: SymptomState[];
  /** Every symptom of every member. */
  states: MemberState[];
  /** The members that look abnormal, but were not examined further because others look worse. */
  suspects: Suspect[];
  /** The fields that could not be searched, as when a plan withholds them. The change may be concentrated there. */
  unsearched: { member: string; field: string; reason: Phrase }[];
}

export interface SymptomState {
  symptom: string;
  /** `thin` means too few events to tell, and `unread` that the source did not answer. */
  state: 'normal' | 'abnormal' | 'thin' | 'unread';
  /** Why it is `thin` or `unread`. */
  reason?: Phrase;
  /** The members that have this state, unless it is `normal`. */
  members: string[];
  /** Set when it is abnormal only as a consequence of this other symptom. It then has no finding of its own. */
  follows?: string;
  /** Over the whole window, or while it was abnormal. Null where there is none, as over several members. */
  figure: number | null;
  usual: number | null;
  unit: Unit;
}

export interface MemberState extends Pick<SymptomState, 'symptom' | 'state' | 'figure' | 'usual'> {
  member: string;
  reason: Phrase | undefined;
}

export interface Finding {
  symptom: string;
  /** The member of the scope, such as a zone. */
  member: string;
  onset: string;
  /** Null if it had not ended by the end of what was read. */
  end: string | null;
  /** The change was already there at `onset`, which is the start of all that was read. */
  beganEarlier: boolean;
  /** The member's figure from the onset to the end, and what is usual for those hours. */
  figure: number;
  usual: number;
  unit: Unit;
  /** Where the change is concentrated. Empty if no part stands out: it is spread over everything, or the samples are too few to tell. */
  where: Slice;
  /** The percentage of the change that `where` holds. */
  share: number;
  /** The figures of `where` alone. Absent if it is empty. */
  within?: { figure: number; usual: number };
  /** The change divided by the fields that the symptom names for it, such as the status, largest part first. */
  split: { keys: Slice; share: number }[];
  points: Point[];
}

/** One interval of a chart. A figure is null where it would divide by zero. */
export interface Point {
  at: string;
  figure: number | null;
  usual: number | null;
}

export interface Suspect {
  member: string;
  symptom: string;
}
