// What one source may ask of the others. The query service builds it from the sources that the asker is granted.
import type { Phrase, Window } from '#libs/base';
import type { Signal } from '#libs/messages';
import type { Timeline, TimelineSearch } from './timeline/entry.ts';
import type { Mitigation, OwnWrite } from './timeline/own-write.ts';

export interface Runbook {
  /** The page's path within the runbook folder. */
  id: string;
  title: string;
  url?: string;
}

/** A source that fails is named under the answer, which is marked incomplete. No function throws for it. */
export interface Others {
  /** What changed in every granted source. That includes the caller's own, unless it is named as `except`. */
  changes(search: TimelineSearch, except?: string): Promise<Timeline>;
  /** The writes that opsgate itself sent to a source. */
  writes(source: string, window: Window): Promise<OwnWrite[]>;
  /** What only opsgate knows of a period: its alerts and watches, and its changes with a time limit. */
  records(window: Window): Promise<{ signals: Signal[]; mitigations: Mitigation[]; unread: Phrase[] }>;
  /**
   * The runbook that is about one of these phrases, if there is one. Separate them with commas, the most specific
   * first, and give both languages: "error 526, origin certificate, 오리진 인증서". A page must have a whole phrase.
   */
  runbook(words: string): Promise<Runbook | undefined>;
}
