// A freeze is the emergency stop: while it is on, no change is approved or sent.
import type { Redis } from 'ioredis';
import type { Phrase } from '#libs/base';
import { FROZEN_KEY, isApprover } from '#libs/changes';
import type { Service, AuditSubject } from '#libs/runtime';

const NOT_APPROVER: Phrase = { en: 'Only an approver can do that.', ko: '승인자만 할 수 있습니다.' };

export async function isFrozen(redis: Redis): Promise<boolean> {
  return (await redis.exists(FROZEN_KEY)) === 1;
}

/** Freezes or unfreezes all changes. Returns the reason for refusing when the asker is not an approver. */
export async function setFrozen(
  { policy, redis, trail: openTrail }: Pick<Service, 'policy' | 'redis' | 'trail'>,
  subject: AuditSubject,
  frozen: boolean,
): Promise<Phrase | undefined> {
  if (!isApprover(subject.asker, policy)) return NOT_APPROVER;
  const trail = openTrail(subject);
  trail.add('freeze', { frozen }, 'set');
  // A freeze must work even when the bus is down, so it is set before its audit event is sent. A freeze is lifted only
  // after its audit event is sent.
  if (frozen) await redis.set(FROZEN_KEY, 1);
  await trail.flush();
  if (!frozen) await redis.del(FROZEN_KEY);
  return undefined;
}
