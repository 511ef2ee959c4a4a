// The timeline is what changed, in every source that the asker is granted. A source joins it with `Session.changes`.
import type { Phrase, Window } from '#libs/base';

export interface TimelineEntry {
  /** When the change was made, in ISO 8601. */
  at: string;
  /** The name of the source that was changed. */
  source: string;
  /** The kind of thing, in the source's own word, such as `dns_record`, `zone_setting`, `ruleset` or `deployment`. */
  kind: string | null;
  /** Who made the change: an address, a token's name, or whoever asked opsgate for it. */
  actor: string | null;
  /** What was done, such as "update DNS record". */
  summary: Phrase;
  /** What was changed, such as "A www.example.com". */
  target: string | null;
  /** From what to what, such as "proxied: false → true". */
  difference: Phrase | null;
  zone: string | null;
  /** The hosts that the change is known to touch. If there are none, it may touch any host of its zone. */
  hosts: string[];
  /** For a deployment that is still live: the shell command that brings back the one before. opsgate never runs it. */
  rollback?: string;
  /** Set if the change was made through opsgate. `undoOf` is the request that it took back. */
  request?: { id: string; approver?: string | undefined; undoOf?: string | undefined };
}

export interface TimelineSearch {
  window: Window;
  /** The zones to look at, in lower case and punycode. `hosts` narrows a zone unless it is empty. Absent for all. */
  zones?: { name: string; hosts: string[] }[] | undefined;
}

export interface Timeline {
  /** Newest first. */
  entries: TimelineEntry[];
  /** Says which parts could not be read. The answer already has these lines, and is marked incomplete. */
  unread: Phrase[];
}
