import { createHmac } from 'node:crypto';
import type { Redis } from 'ioredis';
import { createSealer } from '#libs/keys';

/** As long as the conversation's turns, which may quote a token. */
const KEEP_SECONDS = 24 * 3_600;

/** A token for the value of a column marked `pii`. */
export const CONCEALED = /\[PII_[\da-f]{12}\]/g;

/**
 * Hides values that no pattern could recognize, such as a nickname. Unlike a vault it cannot find them again in
 * text, so it keeps its map, encrypted, for the rest of the conversation.
 */
export interface Concealer {
  conceal: (value: string) => string;
  /** Undefined for a token that this conversation was never given. */
  reveal: (token: string) => Promise<string | undefined>;
  /** A copy of JSON with every known token restored, keys included. */
  revealAll<Value>(json: Value): Promise<Value>;
  /** Await it before a token leaves this process. */
  save(): Promise<void>;
}

export function openConcealer(redis: Redis, key: Buffer, conversation: string): Concealer {
  const sealer = createSealer(key);
  const map = `concealed:${conversation}`;
  const unsaved = new Map<string, string>();

  async function lookUp(tokens: string[]): Promise<Map<string, string>> {
    const sealed = await redis.hmgetBuffer(map, ...tokens);
    return new Map(
      tokens.flatMap((token, index): [string, string][] => {
        const stored = sealed[index];
        return stored ? [[token, String(sealer.open(stored, map + token))]] : [];
      }),
    );
  }

  return {
    conceal(value) {
      const digest = createHmac('sha256', key)
        .update(JSON.stringify([conversation, value]))
        .digest('hex');
      const token = `[PII_${digest.slice(0, 12)}]`;
      unsaved.set(token, value);
      return token;
    },
    reveal: async (token) => unsaved.get(token) ?? (await lookUp([token])).get(token),
    async revealAll<Value>(json: Value) {
      const text = JSON.stringify(json);
      const tokens = [...new Set(text.match(CONCEALED))];
      if (tokens.length === 0) return json;
      const values = await lookUp(tokens);
      return JSON.parse(
        text.replace(CONCEALED, (token) => JSON.stringify(values.get(token) ?? token).slice(1, -1)),
      ) as Value;
    },
    async save() {
      if (unsaved.size === 0) return;
      const sealed = new Map([...unsaved].map(([token, value]) => [token, sealer.seal(value, map + token)]));
      await Promise.all([redis.hset(map, sealed), redis.expire(map, KEEP_SECONDS)]);
    },
  };
}
