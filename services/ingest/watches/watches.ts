// What the commands, the API and the console can do with watches. They decide who may see and manage which.
import type { Phrase } from '#libs/base';
import type { WatchDraft, WatchStatus } from '#libs/messages';
import type { AuditSubject } from '#libs/runtime';

/** The facts for the reply to someone who has made or edited a watch. */
export interface Confirmation {
  watch: WatchStatus;
  /** For a threshold: how often it would have fired in the last seven days, if those could be read. */
  firedLastWeek?: number | undefined;
  /** What else the owner should know, such as that the last week could not be read. */
  notices: Phrase[];
}

/**
 * `by` is the request that asks for the step, and the audit log records the step under it. A refusal is thrown as an
 * `OpsError` with the reason. Its code is `watch_unknown` if there is no such watch.
 */
export interface Watches {
  /** Checks the rights, the limits and the quota, and tries the read. The same `by.id` makes one watch. */
  create(draft: WatchDraft, by: AuditSubject): Promise<Confirmation>;
  /** Checks what `create` checks. The editor becomes the owner. */
  edit(id: string, changes: Partial<WatchDraft>, by: AuditSubject): Promise<Confirmation>;
  pause(id: string, by: AuditSubject): Promise<WatchStatus>;
  snooze(id: string, until: string, by: AuditSubject): Promise<WatchStatus>;
  resume(id: string, by: AuditSubject): Promise<WatchStatus>;
  remove(id: string, by: AuditSubject): Promise<WatchStatus>;
  /** Starts one run at once. It tells what a planned run would, and in the same place. */
  runNow(id: string, by: AuditSubject): Promise<WatchStatus>;
  find(id: string): Promise<WatchStatus | undefined>;
  /** Every watch, oldest first. */
  list(): Promise<WatchStatus[]>;
}
