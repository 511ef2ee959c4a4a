// What a timeline report holds, before it is put in words.
import type { Phrase, Window } from '#libs/base';
import type { TimelineEvent } from './event.ts';

export interface TimelineReport {
  /** Names the scope, such as "example.com" or "300 zones". */
  place: Phrase;
  window: Window;
  /** Oldest first. */
  events: TimelineEvent[];
  /** What could not be read, or was cut. The answer already has these lines, and is marked incomplete. */
  gaps: Phrase[];
  /** What else the reader should know, such as that trouble began before the window. */
  remarks: Phrase[];
}
