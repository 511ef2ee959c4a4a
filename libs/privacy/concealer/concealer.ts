import { createHmac } from 'node:crypto';
import type { Redis } from 'ioredis';
import { createSealer, type Keyring } from '#libs/base';
import { CONCEALED } from '../tokens.ts';
import type { PersonKind } from './person-keys.ts';

/** How long concealed values stay in Redis. It is as long as a conversation's turns, which may quote a token. */
const KEEP_SECONDS = 24 * 3_600;

/**
 * Replaces values that no pattern could recognize, such as a nickname, with tokens. The tokenizer can rebuild its map
 * of tokens by scanning the text again, but the concealer cannot. So the concealer keeps its map in Redis, encrypted,
 * for the rest of the conversation.
 */
export interface Concealer {
  conceal: (value: string, kind?: PersonKind) => string;
  /** Returns the value behind a token, or undefined if the token was never issued in this conversation. */
  reveal: (token: string) => Promise<string | undefined>;
  /** Returns a copy of the JSON in which every known token, in keys too, is replaced by its value. */
  revealAll<Value>(json: Value, tokens?: RegExp): Promise<Value>;
  /** Returns a copy of the JSON in which every value that this conversation has saved is replaced by its token. */
  concealAll<Value>(json: Value): Promise<Value>;
  /** Writes the new tokens and their values to Redis. Await it before a token leaves this process. */
  save(): Promise<void>;
}

export function openConcealer(redis: Redis, keyring: Keyring, conversation: string): Concealer {
  const sealer = createSealer(...keyring);
  const map = `concealed:${conversation}`;
  const unsaved = new Map<string, string>();

  async function lookUp(tokens: string[]): Promise<Map<string, string>> {
    const sealed = (await redis.callBuffer('HMGET', [map, ...tokens])) as (Buffer | null)[];
    return new Map(
      tokens.flatMap((token, index): [string, string][] => {
        const stored = sealed[index];
        return stored ? [[token, String(sealer.open(stored, map + token))]] : [];
      }),
    );
  }

  return {
    conceal(value, kind) {
      const digest = createHmac('sha256', keyring[0])
        .update(JSON.stringify([conversation, value]))
        .digest('hex');
      const token = `[${kind ?? 'PII'}_${digest.slice(0, 12)}]`;
      unsaved.set(token, value);
      return token;
    },
    reveal: async (token) => unsaved.get(token) ?? (await lookUp([token])).get(token),
    async revealAll<Value>(json: Value, pattern = CONCEALED) {
      const text = JSON.stringify(json);
      const tokens = [...new Set(text.match(pattern))];
      if (tokens.length === 0) return json;
      const values = await lookUp(tokens);
      return JSON.parse(
        text.replace(pattern, (token) => JSON.stringify(values.get(token) ?? token).slice(1, -1)),
      ) as Value;
    },
    async concealAll<Value>(json: Value) {
      const text = JSON.stringify(json);
      const known = Object.entries(await redis.hgetallBuffer(map))
        .map(([token, sealed]) => [String(sealer.open(sealed, map + token)), token] as const)
        .filter(([value]) => value.trim() !== '' && text.includes(JSON.stringify(value).slice(1, -1)));
      if (known.length === 0) return json;
      const tokens = new Map(known);
      const values = new RegExp(
        [...tokens.keys()]
          .sort((a, b) => b.length - a.length)
          .map(valuePattern)
          .join('|'),
        'g',
      );
      return JSON.parse(text, (_, item: unknown) =>
        typeof item === 'string' ? item.replace(values, (value) => tokens.get(value) ?? value) : item,
      ) as Value;
    },
    async save() {
      if (unsaved.size === 0) return;
      const sealed = new Map([...unsaved].map(([token, value]) => [token, sealer.seal(value, map + token)]));
      await Promise.all([redis.hset(map, sealed), redis.expire(map, KEEP_SECONDS)]);
    },
  };
}

/**
 * Builds the pattern that finds a value in text. A value of one or two Latin letters or digits would occur inside many
 * words, so it matches only when it stands alone.
 */
function valuePattern(value: string): string {
  const exact = RegExp.escape(value);
  return /^[a-z\d]{1,2}$/i.test(value) ? `(?<![A-Za-z\\d])${exact}(?![A-Za-z\\d])` : exact;
}
