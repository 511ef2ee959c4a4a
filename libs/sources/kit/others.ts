// What one source may ask of the others. The query service builds it from the sources that the asker is granted.
import type { Timeline, TimelineSearch } from './timeline/entry.ts';

export interface Runbook {
  /** The page's path within the runbook folder. */
  id: string;
  title: string;
  url?: string;
}

/** A source that fails is named under the answer, which is marked incomplete. Neither function throws for it. */
export interface Others {
  /** What changed in every granted source, the caller's too. */
  changes(search: TimelineSearch): Promise<Timeline>;
  /** The runbook that is about these words, if there is one. Give a few words, in both languages. */
  runbook(words: string): Promise<Runbook | undefined>;
}
