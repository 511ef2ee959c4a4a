import { Redis } from 'ioredis';
import { HOUR } from '../synthetic/time.ts';
import { FAULTS, HARMLESS } from './story/faults.ts';
import type { Story } from './story/story.ts';

const { stream: RESULTS, group: SCORING, consumer: STUCK } = FAULTS.stuckConsumer;

const GROUPS = [
  { key: RESULTS, name: SCORING, consumers: ['score-worker-1', STUCK], behindMs: 0 },
  { key: RESULTS, name: HARMLESS.laggingGroup, consumers: ['analytics-batch'], behindMs: 14 * HOUR },
  { key: 'room:events', name: 'notifier', consumers: ['notifier-1'], behindMs: 0 },
];

/** Replaces the game's streams in one transaction, and touches no other key. */
export async function writeStreams(url: string, { entries: all, generatedAt }: Story): Promise<void> {
  const entries = all.map((entry, index) => ({ ...entry, id: `${entry.at}-${index}` }));
  const commands: (string | number)[][] = [
    ['del', ...GROUPS.map(({ key }) => key)],
    ...entries.map(({ key, id, fields }) => ['xadd', key, id, ...Object.entries(fields).flat()]),
    ...GROUPS.flatMap(({ key, name, consumers, behindMs }) => {
      const read = entries.filter((entry) => entry.key === key && entry.at <= generatedAt - behindMs);
      return [
        ['xgroup', 'CREATE', key, name, read.at(-1)?.id ?? 0, 'ENTRIESREAD', read.length],
        ...consumers.map((consumer) => ['xgroup', 'CREATECONSUMER', key, name, consumer]),
      ];
    }),
    ...entries.flatMap(({ key, id, at, heldBy }) =>
      heldBy ? [['xclaim', key, SCORING, heldBy, 0, id, 'TIME', at, 'RETRYCOUNT', 1, 'FORCE', 'JUSTID']] : [],
    ),
  ];

  const redis = new Redis(url);
  try {
    const failure = (await redis.multi(commands).exec())?.find(([error]) => error)?.[0];
    if (failure) throw failure;
  } finally {
    redis.disconnect();
  }
}
