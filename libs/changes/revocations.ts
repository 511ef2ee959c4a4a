import type { Redis } from 'ioredis';
import { UNDO_SECONDS } from './card-state.ts';

type Right = 'ask' | 'approve';

export const ASKER_REVOKED = {
  en: 'Whoever asked for this has since lost their access, so it cannot be approved. Reject it, and ask for the change yourself if it is still wanted.',
  ko: '요청자가 그 뒤에 접근 권한을 잃어 승인할 수 없습니다. 거부한 뒤, 여전히 필요한 변경이라면 직접 요청하세요.',
};

/**
 * A request or a decision carries the rights that its author had then. Ingest notes here who has lost one since,
 * for the approval service, which can ask neither the keys nor Slack. `actor` is `key:<name>` or `slack:<user id>`.
 */
export interface Revocations {
  /** Voids what the actor did by these rights before `until`, in epoch milliseconds. */
  revoke(actor: string, rights: Right[], until: number): Promise<unknown>;
  isRevoked(actor: string, right: Right, usedAt: string): Promise<boolean>;
}

export function openRevocations(redis: Redis): Revocations {
  const revocationKey = (actor: string): string => `revoked:${actor}`;
  return {
    revoke: (actor, rights, until) =>
      Promise.all([
        redis.hset(revocationKey(actor), Object.fromEntries(rights.map((right) => [right, until]))),
        redis.expire(revocationKey(actor), 2 * UNDO_SECONDS),
      ]),
    isRevoked: async (actor, right, usedAt) =>
      Date.parse(usedAt) < Number(await redis.hget(revocationKey(actor), right)),
  };
}
