import type { Redis } from 'ioredis';
import { UNDO_SECONDS } from './card-state.ts';

type Right = 'ask' | 'approve';

export const ASKER_REVOKED = {
  en: 'Whoever asked for this has since lost their access, so it cannot be approved. Reject it, and ask for the change yourself if it is still wanted.',
  ko: '요청자가 그 뒤에 접근 권한을 잃어 승인할 수 없습니다. 거부한 뒤, 여전히 필요한 변경이라면 직접 요청하세요.',
};

/**
 * Records who has lost the right to ask or to approve. A request or a decision carries the rights that its author had
 * when it was made. Ingest records later losses here for the approval service, which can check neither the API keys nor
 * Slack. `actor` is `key:<name>` or `slack:<user id>`.
 */
export interface Revocations {
  /** Voids every use that the actor made of these rights before `until`, which is in epoch milliseconds. */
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
