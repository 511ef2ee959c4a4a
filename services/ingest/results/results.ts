import { hash, randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Redis } from 'ioredis';
import type { Logger, Phrase, Sealer } from '#libs/base';
import { amend, APPLY_WITHIN_MS, applyWithinMs, TIMED_UNDO_SECONDS, UNDO_SECONDS } from '#libs/changes';
import {
  requestDeadline,
  isEnd,
  isFinal,
  Reply,
  decodeStage,
  Turn,
  type Amendments,
  type Notice,
} from '#libs/messages';
import { openTimers, type Timers } from '#libs/runtime';
import { createLargeReads, type LargeReads } from './large-reads.ts';
import { noticeField, splitNotices } from './notices.ts';
import { recordFields, KEEP_SECONDS, MAX_TURNS, SETTLED, STORE } from './record.ts';

/** How often `waitFor` polls. It also listens for a wake-up message, but that message is lost if Redis restarts. */
const POLL_MS = 1_000;
const SHARE_MB = 128;

const amendmentsKey = (id: string): string => `sequels:${id}`;

export const PAST_SHARE = {
  en: `The data of this result is gone: the latest ${SHARE_MB} MB of each person's results are kept, and newer ones took its place. A question can be asked again.`,
  ko: `이 결과의 데이터는 삭제되었습니다. 결과는 한 사람당 최근 ${SHARE_MB} MB까지 보관하며, 더 새로운 결과가 그 자리를 차지했습니다. 질문은 다시 할 수 있습니다.`,
};
const SUMMARY = {
  en: 'This shows the plans alone. Read the request by its id for its data and all its calls.',
  ko: '여기에는 계획만 표시합니다. 데이터와 전체 호출은 요청 ID로 조회하세요.',
};

/**
 * Stores the latest reply to each request, and the turns (earlier questions) of each conversation. Both are encrypted
 * and kept for a day. A reply with cards is kept for as long as its change can be undone.
 */
export interface Results extends Pick<LargeReads, 'readAs'> {
  /**
   * Stores a reply, and adds `turn` to its conversation in the same step. Returns false and stores nothing if this
   * reply, a later reply or a final outcome is already stored. `dueAt` replaces the usual deadline.
   */
  store(reply: Reply, turn?: Turn, dueAt?: number): Promise<boolean>;
  /** Adds a turn that nobody in the conversation asked for. It is kept for a week, or a day after the next turn. */
  addTurn(conversation: string, turn: Turn): Promise<void>;
  /**
   * Records what later plans did to this request's cards, such as undoing a step. Later reads include these amendments.
   */
  addAmendments(id: string, amendments: Amendments): Promise<void>;
  /** Keeps a notice with its request's cards. The same notice is kept once. */
  addNotice(notice: Notice): Promise<void>;
  /**
   * Whether a reply was stored for this request. True even if the reply was deleted to make room and cannot be read.
   */
  has(id: string): Promise<boolean>;
  read(id: string): Promise<Reply | undefined>;
  /** Reads a reply's cards without any large data behind them. Lists of changes use this. */
  summary(id: string): Promise<Reply | undefined>;
  /**
   * Waits for a reply that passes `accept`, by default a final reply. If the signal aborts, returns the latest reply.
   */
  waitFor(id: string, signal: AbortSignal, accept?: (reply: Reply) => boolean): Promise<Reply | undefined>;
  history(conversation: string): Promise<Turn[]>;
  /** A deadline timer for each unfinished request. `store` sets and cancels the timers. */
  deadlines: Timers;
  /** Makes every pending `waitFor` call return at its next poll, and stops listening for wake-up messages. */
  close(): void;
}

interface ResultsOptions {
  redis: Redis;
  sealer: Sealer;
  log: Logger;
  now: () => number;
}

interface Limits {
  /** How many bytes of a person's results are kept, and also how many may be in transit to that person at once. */
  shareBytes: number;
  /** How long the read of a large result waits when too many bytes are already in transit to the person. */
  waitMs: number;
}

const LIMITS: Limits = { shareBytes: SHARE_MB * 1_000_000, waitMs: 55_000 };

/** A reply that this replica has just stored, so `waitFor` need not fetch it. `bytes` is 0 for a small reply. */
interface JustStored {
  reply: Reply;
  bytes: number;
}

export async function openResults({ redis, sealer, log, now }: ResultsOptions, limits = LIMITS): Promise<Results> {
  const { readAs, inTurn } = createLargeReads(limits.shareBytes, limits.waitMs);
  const deadlines = openTimers(redis, 'deadlines');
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

  async function open(id: string, sealed?: Buffer | null, whyPartial?: Phrase): Promise<Reply | undefined> {
    if (!sealed) return undefined;
    const stored = Reply.parse(sealer.open(sealed, `result:${id}`));
    const reply = whyPartial ? markedPartial(stored, whyPartial) : stored;
    if (!reply.cards) return reply;
    const { amendments, notices } = splitNotices(sealer, await redis.hgetall(amendmentsKey(id)));
    return { ...amend(reply, amendments), notices: notices.length > 0 ? notices : undefined };
  }

  async function addAmendments(id: string, amendments: Amendments): Promise<void> {
    await Promise.all([redis.hset(amendmentsKey(id), amendments), redis.expire(amendmentsKey(id), TIMED_UNDO_SECONDS)]);
  }

  async function readLarge(id: string): Promise<Reply | undefined> {
    const [whole, reply, bytes] = await redis.hmgetBuffer(`result:${id}`, 'whole', 'reply', 'bytes');
    return open(id, whole ?? reply, bytes && !whole ? PAST_SHARE : undefined);
  }

  /** Reads a result. If `isHeld` is true and there is no reply, the reply was deleted to make room. */
  async function find(id: string): Promise<{ reply: Reply | undefined; isHeld: boolean }> {
    const [inline, bytes, sequence] = await redis.hmgetBuffer(`result:${id}`, 'reply', 'bytes', 'sequence');
    const reply = await (bytes ? inTurn(Number(bytes), () => readLarge(id)) : open(id, inline));
    return { reply, isHeld: Boolean(sequence) };
  }

  const read = async (id: string): Promise<Reply | undefined> => (await find(id)).reply;
  const take = async ({ reply, bytes }: JustStored): ReturnType<typeof find> => ({
    reply: bytes > 0 ? await inTurn(bytes, async () => reply) : reply,
    isHeld: true,
  });

  return {
    async store(reply, turn, dueAt) {
      const { request, sequence } = reply;
      const [result, turns] = [`result:${request.id}`, `turns:${request.conversation}`];
      const deadline = isFinal(reply) ? '' : (dueAt ?? deadlineOf(reply));
      const isTimed = reply.cards?.some(({ steps }) => steps.some(({ forMs }) => forMs !== undefined));
      const keep = isTimed ? TIMED_UNDO_SECONDS : reply.cards ? UNDO_SECONDS : KEEP_SECONDS;
      // A redelivered request may fail on one delivery and produce a card on another. An outcome that ends the request
      // gets the highest rank, so that the outcome which the asker was told first is kept.
      const rank = isEnd(decodeStage(reply)) ? Number.MAX_SAFE_INTEGER : sequence;
      const { inline, whole, counted } = recordFields(reply, sealer, result);
      const share = `share:${hash('sha256', request.asker.person)}`;
      const keys = [result, deadlines.key, turns, share, `${share}:bytes`];
      const sealedTurn = turn ? sealer.seal(turn, turns) : '';
      const values = [request.id, sequence, rank, inline, whole, keep, deadline, sealedTurn, replica, counted];
      const stored = await redis.eval(STORE, keys.length, ...keys, ...values, limits.shareBytes, now());
      // A `waitFor` call in this replica is handed the reply directly. A reply with cards is read from Redis instead,
      // to pick up its amendments.
      const justStored = reply.cards ? undefined : { reply, bytes: whole.length };
      if (stored && isFinal(reply)) settled.emit(`settled:${request.id}`, justStored);
      return stored === 1;
    },
    async addTurn(conversation, turn) {
      const key = `turns:${conversation}`;
      await redis
        .multi()
        .rpush(key, sealer.seal(turn, key))
        .ltrim(key, -MAX_TURNS, -1)
        .expire(key, 7 * KEEP_SECONDS)
        .exec();
    },
    addAmendments,
    addNotice: (notice) => addAmendments(notice.request.id, noticeField(sealer, notice)),
    has: async (id) => (await redis.exists(`result:${id}`)) === 1,
    read,
    readAs,
    async summary(id) {
      const [reply, bytes] = await redis.hmgetBuffer(`result:${id}`, 'reply', 'bytes');
      return open(id, reply, bytes ? SUMMARY : undefined);
    },
    async waitFor(id, signal, accept = isFinal) {
      for (let justStored: JustStored | undefined; ;) {
        const woken = Promise.withResolvers<JustStored | undefined>();
        const timer = setTimeout(woken.resolve, POLL_MS, undefined);
        settled.once(`settled:${id}`, woken.resolve);
        try {
          const { reply, isHeld } = await (justStored ? take(justStored) : find(id));
          if ((reply ? accept(reply) : isHeld) || signal.aborted || closing.signal.aborted) return reply;
          justStored = await woken.promise;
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
    deadlines,
    close() {
      closing.abort();
      subscriber.disconnect();
    },
  };
}

/** After a person decides on a card, the deadline is counted from that decision. A large plan has longer. */
function deadlineOf({ request, cards }: Reply): number {
  const card = cards?.at(-1);
  return card?.decidedAt
    ? requestDeadline(card.decidedAt) + applyWithinMs(card) - APPLY_WITHIN_MS
    : requestDeadline(request.asOf);
}

function markedPartial({ evidence, ...summary }: Reply, why: Phrase): Reply {
  const notices = [...evidence.notices, why[summary.request.language]];
  return { ...summary, evidence: { ...evidence, complete: false, notices } };
}
