import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import type { Sealer } from '#libs/base';
import { payloadKey, topics, type Payload, type Topic } from '#libs/messages';
import { MAX_AGE_MS } from './queues.ts';

/** Half of NATS's default payload limit. */
const MAX_INLINE_BYTES = 512 * 1024;

const Reference = z.strictObject({ storedAt: z.string() });

interface Releasable {
  /** Deletes the payload from Redis. It is set only for a payload that is too large for NATS and is kept in Redis. */
  release?: () => Promise<unknown>;
}

/**
 * Encrypts (seals) and decrypts (opens) payloads, because acknowledged messages linger on disk. A payload opens only on
 * the topic that it was sealed for.
 */
export interface Envelopes {
  seal(topic: Topic, payload: unknown): Promise<Releasable & { bytes: Uint8Array }>;
  /** Returns undefined for bytes that can never become a valid payload. Throws when Redis is unreachable. */
  open<T extends Topic>(topic: T, bytes: Uint8Array): Promise<(Releasable & { payload: Payload<T> }) | undefined>;
}

export function createEnvelopes(sealer: Sealer, redis: Redis): Envelopes {
  function unseal(bytes: Uint8Array | null, topic: Topic): unknown {
    try {
      return bytes && sealer.open(bytes, topic);
    } catch {
      return undefined;
    }
  }

  return {
    async seal(topic, payload) {
      const sealed = sealer.seal(payload, topic);
      if (sealed.length <= MAX_INLINE_BYTES) return { bytes: sealed };
      const storedAt = payloadKey(topic, randomUUID());
      await redis.set(storedAt, sealed, 'PX', MAX_AGE_MS);
      return { bytes: sealer.seal({ storedAt }, topic), release: () => redis.unlink(storedAt) };
    },
    async open<T extends Topic>(topic: T, bytes: Uint8Array) {
      const inline = unseal(bytes, topic);
      const storedAt = Reference.safeParse(inline).data?.storedAt;
      const parsed = topics[topic].safeParse(storedAt ? unseal(await redis.getBuffer(storedAt), topic) : inline);
      if (!parsed.success) return undefined;
      return { payload: parsed.data as Payload<T>, release: storedAt ? () => redis.unlink(storedAt) : undefined };
    },
  };
}
