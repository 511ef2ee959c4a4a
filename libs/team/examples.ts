import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { bigrams, type Sealer } from '#libs/base';
import { resealHash } from '#libs/runtime';

const POOL = 'examples';
const POOL_SIZE = 20;
const CHOSEN = 5;

/** A question and the first program that answered it well. Both are stored with no personal data in them. */
const Example = z.object({
  version: z.literal(1),
  /** The id of the request. */
  id: z.string(),
  question: z.string(),
  program: z.string(),
  /**
   * The sources that the program used. An example reveals their tables and labels, so it is used only for askers who
   * are granted them all.
   */
  sources: z.array(z.string()),
  ratedAt: z.number(),
});
export type Example = z.infer<typeof Example>;

/** The latest answers that people gave a thumbs up. */
export interface Examples {
  add(example: Omit<Example, 'version' | 'ratedAt'>): Promise<void>;
  remove(id: string): Promise<unknown>;
  /** Returns the stored examples, newest first. */
  pool(): Promise<Example[]>;
  reseal(): Promise<void>;
}

export function openExamples(redis: Redis, sealer: Sealer): Examples {
  async function all(): Promise<Example[]> {
    const stored = Object.entries(await redis.hgetallBuffer(POOL));
    return stored
      .map(([id, sealed]) => Example.parse(sealer.open(sealed, `${POOL}:${id}`)))
      .sort((a, b) => b.ratedAt - a.ratedAt);
  }

  return {
    async add(fields) {
      const example: Example = { version: 1, ...fields, ratedAt: Date.now() };
      await redis.hset(POOL, fields.id, sealer.seal(example, `${POOL}:${fields.id}`));
      const oldest = (await all()).slice(POOL_SIZE).map(({ id }) => id);
      if (oldest.length > 0) await redis.hdel(POOL, ...oldest);
    },
    remove: (id) => redis.hdel(POOL, id),
    pool: async () => (await all()).slice(0, POOL_SIZE),
    reseal: () => resealHash(redis, POOL, sealer),
  };
}

/** Splits text into pairs of letters. Pairs are compared instead of words, since Korean attaches particles to words. */
function letterPairs(text: string): Set<string> {
  return new Set(bigrams(text.toLowerCase().replaceAll(/[^\p{L}\d]/gu, '')));
}

/** Picks the five examples most like a question. The same pool and question always give the same list. */
export function chooseExamples(pool: Example[], question: string): Example[] {
  const asked = letterPairs(question);
  const ranked = pool.map((example) => {
    const pairs = letterPairs(example.question);
    const likeness = pairs.intersection(asked).size / Math.max(pairs.union(asked).size, 1);
    return { example, likeness, tieBreak: hash('sha256', question + example.id) };
  });
  ranked.sort((a, b) => b.likeness - a.likeness || a.tieBreak.localeCompare(b.tieBreak));
  return ranked.slice(0, CHOSEN).map(({ example }) => example);
}
