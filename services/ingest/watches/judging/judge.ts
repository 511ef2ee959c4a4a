// What each kind of watch must say: what to read, and what a result means. A judge is a pure function of the watch, its
// memory and the reply, so a run that is judged twice gives the same bulletins.
import type { Phrase } from '#libs/base';
import type { Answer, Reply, Signal, Watch, WatchRead } from '#libs/messages';
import type { Memory } from './memory.ts';

/** One run of a watch. */
export interface Occasion {
  watch: Pick<Watch, 'read' | 'rule' | 'language' | 'timezone'>;
  /** What the watch reads, in words. */
  reading: string;
  memory: Memory;
  /** The planned instant. */
  at: number;
  /** The time since the run before, or between two runs if there was none. */
  sinceMs: number;
  /** Whether this is the first run since the watch was made, paused or snoozed. */
  isFresh: boolean;
}

/** An answered read. */
export type Result = Pick<Reply, 'data' | 'answer' | 'evidence'> & { id: string };

/** One bulletin. */
export interface News {
  id: string;
  under?: string | undefined;
  tone: 'trouble' | 'over' | 'news';
  answer: Answer;
  /** Set if the reply's evidence, drill-downs and offers belong under the answer. */
  showsReply?: true;
  mentionsOwner?: true;
  /** Set if a first look should follow in its thread. */
  wantsLook?: true;
  signal?: Pick<Signal, 'kind' | 'title' | 'about'> & { at: number };
}

/** Why a run could not be judged, or not all of it. */
export interface Trouble {
  kind: 'no_data' | 'failing' | 'denied';
  reason: string;
  /** Set if the rest was judged. */
  isPartial?: boolean;
}

export interface Judgement {
  news: News[];
  /** Absent if it is unchanged. */
  memory?: Memory | undefined;
  isFiring?: boolean;
  trouble?: Trouble | undefined;
}

export interface Judge {
  /** Throws the reason if this kind of watch cannot be made of the read. */
  check?(watch: Occasion['watch']): void;
  read(occasion: Occasion): WatchRead;
  judge(occasion: Occasion, result: Result): Judgement;
}

/** The trouble of a read that was only in part. Its first notices say which part. */
export function partlyRead({ evidence }: Result): Trouble | undefined {
  return evidence.complete
    ? undefined
    : { kind: 'failing', reason: evidence.notices.slice(0, 3).join(' '), isPartial: true };
}

export const noData = (reason: Phrase, { watch }: Occasion): Trouble => ({
  kind: 'no_data',
  reason: reason[watch.language],
});
