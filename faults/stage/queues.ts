import { jetstreamManager } from '@nats-io/jetstream';
import { connectNats } from '#libs/bus';
import type { Environment } from '#libs/config';
import { CONSUMER, streamOf, topics, type Topic } from '#libs/messages';

export type Queues = Record<string, { messages: number; bytes: number; waiting: number }>;

/** What each stream holds, by topic. `waiting` are the messages that no worker has been given, and `dead` the dead letters. */
export async function readQueues(env: Environment): Promise<Queues> {
  const connection = await connectNats(env, 'setup');
  try {
    const { streams, consumers } = await jetstreamManager(connection, { checkAPI: false });
    const queues: Queues = {};
    for (const topic of [...(Object.keys(topics) as Topic[]), 'dead'] as const) {
      const { messages, bytes } = (await streams.info(streamOf(topic))).state;
      const work = topic === 'dead' ? undefined : await consumers.info(streamOf(topic), CONSUMER);
      queues[topic] = { messages, bytes, waiting: work?.num_pending ?? 0 };
    }
    return queues;
  } finally {
    await connection.close();
  }
}
