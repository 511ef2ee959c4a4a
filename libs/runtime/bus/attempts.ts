import type { JsMsg } from '@nats-io/jetstream';
import type { Redis } from 'ioredis';
import { payloadKey, type Topic } from '#libs/messages';
import { MAX_AGE_MS } from './queues.ts';

/** A replica that has been silent for this many leases is taken to be dead, and not just overloaded. */
const LEASES_UNTIL_DEAD = 5;

/**
 * Counts the attempts at a message. NATS counts deliveries, but it also redelivers when a replica is alive and only
 * late with a heartbeat. Such a delivery is "spared": it starts no attempt. While Redis is unreachable, every delivery
 * counts as an attempt.
 */
export interface Attempts {
  /** Returns the number of this attempt, from 1, or undefined when this replica is still working on the message. */
  begin(message: JsMsg): Promise<number | undefined>;
  end(message: JsMsg, isSettled: boolean): void;
  /** Tells other replicas, for a while, that this replica is still running the message's final attempt. */
  hold(message: JsMsg): void;
  isHeld(message: JsMsg): Promise<boolean>;
}

export function createAttempts(topic: Topic, redis: Redis, leaseMs: number): Attempts {
  /** For each message in progress here: its latest delivery count, and how many deliveries began no attempt. */
  const inHand = new Map<string, { deliveries: number; spared: number; isHeld?: true }>();
  // The id includes the timestamp, because a queue that was lost and recreated reuses sequence numbers.
  const messageId = ({ seq, info }: JsMsg): string => `${seq}:${info.timestampNanos}`;
  const redisKey = (kind: 'spared' | 'held', message: JsMsg): string =>
    payloadKey(topic, `${kind}:${messageId(message)}`);
  const read = async (key: string): Promise<string | null> =>
    redis.status === 'ready' ? redis.get(key).catch(() => null) : null;
  const unawaited = (write: Promise<unknown>): void => void write.catch(() => undefined);

  return {
    async begin(message) {
      const deliveries = message.info.deliveryCount;
      const held = inHand.get(messageId(message));
      if (held) {
        held.spared += Math.max(0, deliveries - held.deliveries);
        held.deliveries = deliveries;
        unawaited(redis.set(redisKey('spared', message), held.spared, 'PX', MAX_AGE_MS));
        return undefined;
      }
      const own = { deliveries, spared: 0 };
      inHand.set(messageId(message), own);
      const spared = deliveries > 1 ? Number(await read(redisKey('spared', message))) || 0 : 0;
      own.spared += spared;
      return Math.max(1, deliveries - spared);
    },
    end(message, isSettled) {
      const own = inHand.get(messageId(message));
      inHand.delete(messageId(message));
      if (isSettled && own?.spared) unawaited(redis.unlink(redisKey('spared', message)));
      // The hold stays after an acknowledgement, because a redelivery may already be on its way to another replica.
      if (!isSettled && own?.isHeld) unawaited(redis.unlink(redisKey('held', message)));
    },
    hold(message) {
      const own = inHand.get(messageId(message));
      if (own) own.isHeld = true;
      unawaited(redis.set(redisKey('held', message), 1, 'PX', LEASES_UNTIL_DEAD * leaseMs));
    },
    isHeld: async (message) => (await read(redisKey('held', message))) !== null,
  };
}
