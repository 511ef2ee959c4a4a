import { jetstreamManager } from '@nats-io/jetstream';
import type { Environment } from '#libs/config';
import { CONSUMER, streamName, topics, type Topic } from '#libs/messages';
import { connectNats } from '#libs/runtime';

interface Queue {
  messages: number;
  bytes: number;
  /** Not yet given to any worker. */
  waiting: number;
  /** Given to a worker, and not acknowledged. */
  unacknowledged: number | undefined;
  /** The last sequence number in the stream. */
  last: number;
  /** The last sequence number that was given to a worker. */
  delivered: number | undefined;
}
export type Queues = Record<string, Queue>;

/** What each stream holds, by topic. `dead` is the dead letters. */
export async function readQueues(env: Environment): Promise<Queues> {
  const connection = await connectNats(env, 'setup');
  try {
    const { streams, consumers } = await jetstreamManager(connection, { checkAPI: false });
    const queues: Queues = {};
    for (const topic of [...(Object.keys(topics) as Topic[]), 'dead'] as const) {
      const { messages, bytes, last_seq: last } = (await streams.info(streamName(topic))).state;
      const work = topic === 'dead' ? undefined : await consumers.info(streamName(topic), CONSUMER);
      queues[topic] = {
        messages,
        bytes,
        waiting: work?.num_pending ?? 0,
        unacknowledged: work?.num_ack_pending,
        last,
        delivered: work?.delivered.stream_seq,
      };
    }
    return queues;
  } finally {
    await connection.close();
  }
}
