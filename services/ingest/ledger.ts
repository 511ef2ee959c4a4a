import type { Redis } from 'ioredis';
import { isApprover, UNDO_SECONDS } from '#libs/approvals';
import type { Policy } from '#libs/config';
import type { Asker, Reply } from '#libs/messages';
import type { Results } from './results.ts';

const BY_TIME = 'changes';
const BY_DEADLINE = 'changes:by-deadline';
const MAX_LISTED = 200;

/** Finds the requests that raised a card. It holds only ids; the replies are in `Results`. */
export interface Ledger {
  /** Call before the reply is stored, so that a card can be decided as soon as it can be seen. */
  note(reply: Reply): Promise<void>;
  byPlan(planId: string): Promise<Reply | undefined>;
  /** Newest first. An approver sees everyone's; anyone else their own. */
  list(which: 'pending' | 'past', viewer: Asker): Promise<Reply[]>;
}

export function createLedger(redis: Redis, results: Results, policy: Policy): Ledger {
  return {
    async note({ request, cards }) {
      const card = cards?.at(-1);
      if (!card) return;
      const now = Date.now();
      await Promise.all([
        redis.set(`card:${card.id}`, request.id, 'EX', UNDO_SECONDS),
        redis.zadd(BY_TIME, Date.parse(request.asOf), request.id),
        redis.zremrangebyscore(BY_TIME, 0, now - UNDO_SECONDS * 1000),
        redis.zadd(BY_DEADLINE, 'GT', Date.parse(card.expiresAt), request.id),
        redis.zremrangebyscore(BY_DEADLINE, 0, now),
      ]);
    },
    async byPlan(planId) {
      const id = await redis.get(`card:${planId}`);
      return id ? results.read(id) : undefined;
    },
    async list(which, viewer) {
      const ids =
        which === 'pending'
          ? await redis.zrevrangebyscore(BY_DEADLINE, '+inf', Date.now())
          : await redis.zrevrange(BY_TIME, 0, -1);
      const listed: Reply[] = [];
      for (const id of ids) {
        const reply = await results.read(id);
        const visible = reply && (reply.request.asker.id === viewer.id || isApprover(viewer, policy));
        if (visible && (reply.status === 'awaiting_approval') === (which === 'pending')) listed.push(reply);
        if (listed.length === MAX_LISTED) break;
      }
      return listed;
    },
  };
}
