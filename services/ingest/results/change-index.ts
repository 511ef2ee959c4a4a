import { APPLY_WITHIN_MS, applyWithinMs, isApprover, UNDO_SECONDS } from '#libs/changes';
import type { Asker, Card, Reply } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Results } from './results.ts';

const BY_TIME = 'changes';
const BY_DEADLINE = 'changes:by-deadline';
/**
 * How long after its deadline a plan can still count as open. Even a plan that was approved at its deadline has
 * finished by then, unless the approval service is down.
 */
const OPEN_PAST_DEADLINE_MS = 2 * APPLY_WITHIN_MS;
export const MAX_LISTED = 200;

/** A plan that may be sent for longer than others stays open for that much longer. */
const openUntil = (card: Card): number => Date.parse(card.expiresAt) + applyWithinMs(card) - APPLY_WITHIN_MS;

const byAsker = (id: string): string => `changes:by-asker:${id}`;

/** The ids of the request's asker and, if the request resumes someone else's change, of the original requester. */
const askerIds = ({ request, cards }: Reply): Set<string> =>
  new Set([request.asker.id, cards?.at(-1)?.requester ?? request.asker.id]);

/**
 * Finds the requests that have a card: by plan, by asker, or by whether they are still open. The index holds only ids.
 * The replies are in `Results`.
 */
export interface ChangeIndex {
  /** Indexes a reply. Call this before storing the reply, so that a card can be decided as soon as it can be seen. */
  record(reply: Reply): Promise<void>;
  byPlan(planId: string): Promise<Reply | undefined>;
  /** Returns the requests that have a plan which is waiting for a decision or being applied. */
  open(): Promise<Reply[]>;
  /**
   * Lists changes, newest first. An approver sees everyone's changes, and anyone else sees only their own. To get both
   * lists, read `pending` first. A plan that closes between the two reads is then in at least one list.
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

  return {
    async record(reply) {
      const { request, cards } = reply;
      const card = cards?.at(-1);
      if (!card) return;
      // The entry includes the card's id, so that a late reply about one round does not mark the next round as closed.
      const entry = `${request.id} ${card.id}`;
      await Promise.all([
        redis.set(`card:${card.id}`, request.id, 'EX', UNDO_SECONDS),
        ...[BY_TIME, ...askerIds(reply).values().map(byAsker)].flatMap((key) => [
          redis.zadd(key, Date.parse(request.asOf), request.id),
          redis.zremrangebyscore(key, 0, now() - UNDO_SECONDS * 1000),
          redis.expire(key, UNDO_SECONDS),
        ]),
        card.state === 'pending' || card.state === 'applying'
          ? redis.zadd(BY_DEADLINE, openUntil(card), entry)
          : redis.zrem(BY_DEADLINE, entry),
        redis.zremrangebyscore(BY_DEADLINE, 0, now() - OPEN_PAST_DEADLINE_MS),
      ]);
    },
    async byPlan(planId) {
      const id = await redis.get(`card:${planId}`);
      return id ? results.read(id) : undefined;
    },
    open: async () => summaries([...(await openIds())]),
    async list(which, viewer) {
      const seesAll = isApprover(viewer, policy);
      const open = await openIds();
      const ids =
        which === 'pending' ? [...open] : await redis.zrevrange(seesAll ? BY_TIME : byAsker(viewer.id), 0, -1);
      // The index shows a plan as closed a moment before the stored reply does. A plan counts as pending only while
      // both say that it is.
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
