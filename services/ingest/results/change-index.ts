import { APPLY_WITHIN_MS, isApprover, UNDO_SECONDS } from '#libs/changes';
import type { Asker, Reply } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Results } from './results.ts';

const BY_TIME = 'changes';
const BY_DEADLINE = 'changes:by-deadline';
/** A plan that was approved at its deadline is over by then, unless the approval service is down. */
const OPEN_PAST_DEADLINE_MS = 2 * APPLY_WITHIN_MS;
export const MAX_LISTED = 200;

const byAsker = (id: string): string => `changes:by-asker:${id}`;

/** The asker, and also the change's first requester when someone else has resumed it. */
const askerIds = ({ request, cards }: Reply): Set<string> =>
  new Set([request.asker.id, cards?.at(-1)?.requester ?? request.asker.id]);

/**
 * Finds the requests that raised a card: by plan, by asker, or by whether they are still open. It holds only ids, and
 * the replies are in `Results`.
 */
export interface ChangeIndex {
  /** Call before the reply is stored, so that a card can be decided as soon as it can be seen. */
  record(reply: Reply): Promise<void>;
  byPlan(planId: string): Promise<Reply | undefined>;
  /** The request that this one resumed, then the one which that resumed, and so on. */
  resumedBy(reply: Reply): Promise<Reply[]>;
  /** Those with a plan that is waiting for a decision or being applied. */
  open(): Promise<Reply[]>;
  /**
   * Newest first. An approver sees everyone's, and anyone else sees their own. To get both lists, read `pending` first:
   * a plan that closes in between is then in at least one.
   */
  list(which: 'pending' | 'past', viewer: Asker): Promise<Reply[]>;
}

export function createChangeIndex(
  { redis, policy, now }: Pick<Service, 'redis' | 'policy' | 'now'>,
  results: Pick<Results, 'read' | 'summary'>,
): ChangeIndex {
  async function openIds(): Promise<Set<string>> {
    const entries = await redis.zrevrangebyscore(BY_DEADLINE, '+inf', now() - OPEN_PAST_DEADLINE_MS);
    return new Set(entries.map((entry) => entry.replace(/ .*/, '')));
  }

  const summaries = async (ids: string[]): Promise<Reply[]> =>
    (await Promise.all(ids.map((id) => results.summary(id)))).filter((reply) => reply !== undefined);

  async function resumedBy({ request: { revisits } }: Reply): Promise<Reply[]> {
    const earlier = revisits?.to === 'resume' && (await results.summary(revisits.id));
    return earlier ? [earlier, ...(await resumedBy(earlier))] : [];
  }

  return {
    async record(reply) {
      const { request, cards } = reply;
      const card = cards?.at(-1);
      if (!card) return;
      // The entry names the card too, so that a late reply about one round does not close the next.
      const entry = `${request.id} ${card.id}`;
      await Promise.all([
        redis.set(`card:${card.id}`, request.id, 'EX', UNDO_SECONDS),
        ...[BY_TIME, ...askerIds(reply).values().map(byAsker)].flatMap((key) => [
          redis.zadd(key, Date.parse(request.asOf), request.id),
          redis.zremrangebyscore(key, 0, now() - UNDO_SECONDS * 1000),
          redis.expire(key, UNDO_SECONDS),
        ]),
        card.state === 'pending' || card.state === 'applying'
          ? redis.zadd(BY_DEADLINE, Date.parse(card.expiresAt), entry)
          : redis.zrem(BY_DEADLINE, entry),
        redis.zremrangebyscore(BY_DEADLINE, 0, now() - OPEN_PAST_DEADLINE_MS),
      ]);
    },
    async byPlan(planId) {
      const id = await redis.get(`card:${planId}`);
      return id ? results.read(id) : undefined;
    },
    resumedBy,
    open: async () => summaries([...(await openIds())]),
    async list(which, viewer) {
      const seesAll = isApprover(viewer, policy);
      const open = await openIds();
      const ids =
        which === 'pending' ? [...open] : await redis.zrevrange(seesAll ? BY_TIME : byAsker(viewer.id), 0, -1);
      // The index learns that a plan has closed a moment before its stored reply does, so both must agree.
      const isPending = ({ request, status }: Reply): boolean => status === 'awaiting_approval' && open.has(request.id);
      const belongs = (reply: Reply): boolean =>
        (seesAll || askerIds(reply).has(viewer.id)) && isPending(reply) === (which === 'pending');

      const listed: Reply[] = [];
      while (ids.length > 0 && listed.length < MAX_LISTED)
        listed.push(...(await summaries(ids.splice(0, MAX_LISTED - listed.length))).filter(belongs));
      return listed;
    },
  };
}
