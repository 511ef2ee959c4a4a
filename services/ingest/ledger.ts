import type { Redis } from 'ioredis';
import { isApprover, UNDO_SECONDS } from '#libs/approvals';
import type { Policy } from '#libs/config';
import type { Asker, Reply } from '#libs/messages';
import type { Results } from './results.ts';

const BY_TIME = 'changes';
const BY_DEADLINE = 'changes:by-deadline';
const MAX_LISTED = 200;

const byAsker = ({ id }: Asker): string => `changes:by-asker:${id}`;

/** Finds the requests that raised a card. It holds only ids; the replies are in `Results`. */
export interface Ledger {
  /** Call before the reply is stored, so that a card can be decided as soon as it can be seen. */
  note(reply: Reply): Promise<void>;
  byPlan(planId: string): Promise<Reply | undefined>;
  /** Newest first. An approver sees everyone's; anyone else their own. */
  list(which: 'pending' | 'past', viewer: Asker): Promise<Reply[]>;
}

export function createLedger(redis: Redis, results: Results, policy: Policy): Ledger {
  async function undecided(): Promise<string[]> {
    const entries = await redis.zrevrangebyscore(BY_DEADLINE, '+inf', Date.now());
    return [...new Set(entries.map((entry) => entry.replace(/ .*/, '')))];
  }

  return {
    async note({ request, cards }) {
      const card = cards?.at(-1);
      if (!card) return;
      const now = Date.now();
      // With the card, so that a late word on one round does not hide the next.
      const entry = `${request.id} ${card.id}`;
      await Promise.all([
        redis.set(`card:${card.id}`, request.id, 'EX', UNDO_SECONDS),
        ...[BY_TIME, byAsker(request.asker)].flatMap((key) => [
          redis.zadd(key, Date.parse(request.asOf), request.id),
          redis.zremrangebyscore(key, 0, now - UNDO_SECONDS * 1000),
          redis.expire(key, UNDO_SECONDS),
        ]),
        card.state === 'pending'
          ? redis.zadd(BY_DEADLINE, Date.parse(card.expiresAt), entry)
          : redis.zrem(BY_DEADLINE, entry),
        redis.zremrangebyscore(BY_DEADLINE, 0, now),
      ]);
    },
    async byPlan(planId) {
      const id = await redis.get(`card:${planId}`);
      return id ? results.read(id) : undefined;
    },
    async list(which, viewer) {
      const seesAll = isApprover(viewer, policy);
      const ids =
        which === 'pending' ? await undecided() : await redis.zrevrange(seesAll ? BY_TIME : byAsker(viewer), 0, -1);
      const belongs = (reply: Reply | undefined): reply is Reply =>
        reply !== undefined &&
        (seesAll || reply.request.asker.id === viewer.id) &&
        (reply.status === 'awaiting_approval') === (which === 'pending');

      const listed: Reply[] = [];
      while (ids.length > 0 && listed.length < MAX_LISTED) {
        const batch = ids.splice(0, MAX_LISTED - listed.length);
        listed.push(...(await Promise.all(batch.map((id) => results.read(id)))).filter(belongs));
      }
      return listed;
    },
  };
}
