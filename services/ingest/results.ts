import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Redis } from 'ioredis';
import { UNDO_SECONDS } from '#libs/approvals';
import type { Sealer } from '#libs/keys';
import type { Logger } from '#libs/log';
import { deadlineOf, isFinal, isLast, KEY_PREFIX, Reply, Turn } from '#libs/messages';
import { withSequels, type Sequels } from './sequels.ts';

const KEEP_SECONDS = 24 * 3_600;
const MAX_TURNS = 6;
/** A wake-up is lost when Redis restarts, so a waiter also looks for itself. */
const LOOK_AGAIN_MS = 1_000;
const SETTLED = `${KEY_PREFIX}settled`;
const DEADLINES = 'deadlines';

const STORE = `
local result, deadlines, turns = KEYS[1], KEYS[2], KEYS[3]
local id, sequence, rank, sealed, keep, deadline, turn, replica = unpack(ARGV)
if tonumber(redis.call('HGET', result, 'sequence') or -1) >= tonumber(sequence) then return 0 end
redis.call('HSET', result, 'sequence', rank, 'reply', sealed)
redis.call('EXPIRE', result, keep)
if deadline ~= '' then
  redis.call('ZADD', deadlines, deadline, id)
  return 1
end
redis.call('ZREM', deadlines, id)
if turn ~= '' then
  redis.call('RPUSH', turns, turn)
  redis.call('LTRIM', turns, -${MAX_TURNS}, -1)
  redis.call('EXPIRE', turns, ${KEEP_SECONDS})
end
redis.call('PUBLISH', '${SETTLED}', replica .. id)
return 1`;

/** The latest reply to each request and the turns of each conversation, encrypted, for a day. A change stays while it can be undone. */
export interface Results {
  /** False when that or a later reply, or an end, is held already. `turn` joins its conversation in the same step. */
  store(reply: Reply, turn?: Turn): Promise<boolean>;
  /** Every later reading of the request shows them. */
  addSequels(id: string, sequels: Sequels): Promise<void>;
  has(id: string): Promise<boolean>;
  read(id: string): Promise<Reply | undefined>;
  /** The first reply that `accept`s, or the latest when the signal aborts. */
  waitFor(id: string, signal: AbortSignal, accept?: (reply: Reply) => boolean): Promise<Reply | undefined>;
  history(conversation: string): Promise<Turn[]>;
  /** Requests that are still at work past their deadline. */
  overdue(now: number): Promise<Reply[]>;
  /** Lets every waiter go. */
  close(): void;
}

export async function openResults(redis: Redis, sealer: Sealer, log: Logger): Promise<Results> {
  const closing = new AbortController();
  const settled = new EventEmitter().setMaxListeners(0);
  const subscriber = redis.duplicate();
  subscriber.on('error', (err) => log.debug({ err }, 'redis unreachable'));
  const replica = randomUUID();
  subscriber.on(
    'message',
    (_, news: string) => news.startsWith(replica) || settled.emit(`settled:${news.slice(replica.length)}`),
  );
  await subscriber.subscribe(SETTLED);

  async function read(id: string): Promise<Reply | undefined> {
    const sealed = await redis.hgetBuffer(`result:${id}`, 'reply');
    const reply = sealed ? Reply.parse(sealer.open(sealed, `result:${id}`)) : undefined;
    return reply?.cards ? withSequels(reply, await redis.hgetall(`sequels:${id}`)) : reply;
  }

  return {
    async store(reply, turn) {
      const { request, sequence } = reply;
      const [result, turns] = [`result:${request.id}`, `turns:${request.conversation}`];
      // A person's decision starts the clock afresh.
      const deadline = isFinal(reply) ? '' : deadlineOf(reply.cards?.at(-1)?.decidedAt ?? request.asOf);
      const keep = reply.cards ? UNDO_SECONDS : KEEP_SECONDS;
      // A request that is worked on twice may fail once and raise a card once. The end that was told first stands.
      const rank = isLast(sequence) ? Number.MAX_SAFE_INTEGER : sequence;
      const values = [request.id, sequence, rank, sealer.seal(reply, result), keep, deadline];
      const sealedTurn = turn ? sealer.seal(turn, turns) : '';
      const stored = await redis.eval(STORE, 3, result, DEADLINES, turns, ...values, sealedTurn, replica);
      // A waiter in this replica is handed the reply. One with cards is read back, to pick up its sequels.
      if (stored && isFinal(reply)) settled.emit(`settled:${request.id}`, reply.cards ? undefined : reply);
      return stored === 1;
    },
    async addSequels(id, sequels) {
      await Promise.all([redis.hset(`sequels:${id}`, sequels), redis.expire(`sequels:${id}`, UNDO_SECONDS)]);
    },
    has: async (id) => (await redis.exists(`result:${id}`)) === 1,
    read,
    async waitFor(id, signal, accept = isFinal) {
      for (let handed: Reply | undefined; ;) {
        const woken = Promise.withResolvers<Reply | undefined>();
        const timer = setTimeout(woken.resolve, LOOK_AGAIN_MS, undefined);
        settled.once(`settled:${id}`, woken.resolve);
        try {
          const reply = handed ?? (await read(id));
          if ((reply && accept(reply)) || signal.aborted || closing.signal.aborted) return reply;
          handed = await woken.promise;
        } finally {
          clearTimeout(timer);
          settled.off(`settled:${id}`, woken.resolve);
        }
      }
    },
    async history(conversation) {
      const key = `turns:${conversation}`;
      return (await redis.lrangeBuffer(key, 0, -1)).map((sealed) => Turn.parse(sealer.open(sealed, key)));
    },
    async overdue(now) {
      const replies = [];
      for (const id of await redis.zrangebyscore(DEADLINES, 0, now, 'LIMIT', 0, 100)) {
        const reply = await read(id);
        if (reply) replies.push(reply);
        else await redis.zrem(DEADLINES, id);
      }
      return replies;
    },
    close() {
      closing.abort();
      subscriber.disconnect();
    },
  };
}
