import type { Phrase } from '#libs/base';
import { FROZEN_KEY, isApprover } from '#libs/changes';
import type { Service, AuditSubject } from '#libs/runtime';

const NOT_APPROVER: Phrase = { en: 'Only an approver can do that.', ko: '승인자만 할 수 있습니다.' };

/** Stops or restarts all changes at once. Gives the reason when the asker may not. */
export async function setFrozen(service: Service, subject: AuditSubject, frozen: boolean): Promise<Phrase | undefined> {
  if (!isApprover(subject.asker, service.policy)) return NOT_APPROVER;
  const trail = service.trail(subject);
  trail.add('freeze', { frozen }, 'set');
  // A freeze takes hold even with the bus down; lifting one must be on record first.
  if (frozen) await service.redis.set(FROZEN_KEY, 1);
  await trail.flush();
  if (!frozen) await service.redis.del(FROZEN_KEY);
  return undefined;
}
