import { z } from 'zod';
import { ruleLists } from '#libs/privacy';
import { loadLimits, type Catalog, type AllInstances, type Knowledge } from '#libs/sources/kit';
import type { Phrasing } from '#libs/understanding';
import type { StreamsApi } from './api.ts';
import { streamStatus } from './stream-status.ts';

/** The `streams` section of `opsgate.yaml`. */
export const StreamsPolicy = z.strictObject({
  ...loadLimits,
  keys: z
    .array(z.string().trim().min(1).max(200))
    .max(50)
    .default([])
    .describe('The streams that can be read. * stands for any characters.'),
  fields: z
    .record(z.string(), z.strictObject(ruleLists('Fields')))
    .default({})
    .describe('Rules for the fields of entries, by stream. * stands for any characters.'),
  stuckAfterSeconds: z
    .number()
    .positive()
    .default(60)
    .describe('How long an entry may stay unacknowledged before its consumer counts as stuck.'),
});
export type StreamsPolicy = z.infer<typeof StreamsPolicy>;

const knowledge: Knowledge = {
  common: `# Redis Streams
streams.status(key), or () for all → {streams:[{key,length,groups:[{group,consumers,lag,waitingSeconds,pending,stuck:[{consumer,pending,idleSeconds,deliveries}]}]}],truncated}
streams.pending(key,{group,limit}) → {entries:[{id,group,consumer,idleSeconds,deliveries,fields}],truncated}
streams.entries(key,{...window,limit:20}) → {entries:[{id,at,fields}],truncated}, newest first`,
  sheets: {
    streams: `lag is entries not yet delivered (a minimum if lagAtLeast); pending is delivered but not acknowledged. Many deliveries mean a poison message.
Never call a group healthy from lag alone: check stuck. Never take length for a backlog.
\`\`\`js
const all = await streams.status();
const held = all.streams.filter(s => s.groups.some(g => g.stuck.length));
return observe({all, pending: await Promise.all(held.map(s => streams.pending(s.key)))});
\`\`\``,
  },
};

const phrasing: Phrasing = {
  vocabulary: {
    'store stream': 'stream, streams, redis (stream|streams), 스트림, (레디스|redis) 스트림',
    'system store queue': 'redis, queue, queues, dead letter, dlq, 레디스, 큐, 데드레터',
    consumer: 'consumer, consumers, consumer (group|groups), 컨슈머, 컨슈머 그룹',
    'measure lag': 'lag, backlog, 랙, 적체',
    'measure consumer backlog': `stuck (consumer|consumers), (consumer|consumers) (is|are|that are|) stuck,
      (멈춘|막힌|멈춰 있는) 컨슈머`,
    'measure backlog': 'pending (entries|messages), (pending|펜딩|미처리) (메시지|엔트리)',
    'store measure stream backlog': '(stream|streams|스트림) (pending|펜딩|health|length|lengths|길이), 스트림 현황',
  },
  topics: { streams: 'stream queue consumer lag backlog appTrouble' },
  patterns: {
    'streams.status': [
      { needs: 'stream status|lag|backlog|how', allows: 'store consumer status lag backlog now list how amount' },
      { needs: 'consumer lag|backlog', allows: 'store stream status lag backlog now list how amount' },
    ],
  },
  changes: [],
};

export const catalog: Catalog<AllInstances<StreamsApi>> = {
  name: 'streams',
  title: 'Redis Streams',
  grantedByDefault: false,
  variables: { read: ['STREAMS_REDIS_URL'], write: [] },
  policy: StreamsPolicy,
  recipes: [streamStatus],
  knowledge,
  phrasing,
};
