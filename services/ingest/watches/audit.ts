// Records in the audit log what is done to a watch. Each of its runs is recorded as a request.
import type { Watch } from '#libs/messages';
import type { AuditSubject, Service } from '#libs/runtime';

export type WatchAction = 'made' | 'edited' | 'paused' | 'snoozed' | 'resumed' | 'removed' | 'run' | 'ended';

export function recordAction(
  openTrail: Service['trail'],
  by: AuditSubject,
  action: WatchAction,
  watch: Watch,
): Promise<void> {
  const { id, owner, words, place, read, rule, schedule, state } = watch;
  const trail = openTrail(by);
  const definition = action === 'made' || action === 'edited' ? { postsTo: place, read, rule, schedule } : {};
  trail.add('watch', { action, watch: id, owner, words, state, ...definition }, `${action}:${id}`);
  return trail.flush();
}

/** The subject for what a watch does by itself. */
export function asItself({ id, owner, place }: Watch): AuditSubject {
  return {
    id: `${id}-end`,
    asker: { id: owner, sources: [], person: owner, memberships: [] },
    origin: { surface: 'watch', of: id, place },
    conversation: `watch:${id}`,
  };
}
