import { jetstreamManager, type JetStreamManager, type StoredMsg } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import type { Redis } from 'ioredis';
import type { Sealer } from '#libs/base';
import { streamName, subjectName, type Payload, type Topic } from '#libs/messages';
import { createEnvelopes } from './envelope.ts';

/** Yields the messages that a stream holds now, oldest first. A message that is removed meanwhile is skipped. */
export async function* storedMessages({ streams }: JetStreamManager, stream: string): AsyncGenerator<StoredMsg> {
  const { first_seq: first, last_seq: last, messages } = (await streams.info(stream)).state;
  for (let [seq, found] = [first, 0]; seq <= last && found < messages; seq++) {
    const message = await streams.getMessage(stream, { seq });
    if (!message) continue;
    found++;
    yield message;
  }
}

/** Reads the messages that no worker has finished, and leaves them in their queue. It needs the set-up identity. */
export async function* waitingMessages<T extends Topic>(
  topic: T,
  connection: NatsConnection,
  sealer: Sealer,
  redis: Redis,
): AsyncGenerator<Payload<T>> {
  const envelopes = createEnvelopes(sealer, redis);
  for await (const { subject, data } of storedMessages(await jetstreamManager(connection), streamName(topic))) {
    const opened = subject === subjectName(topic) && (await envelopes.open(topic, data));
    if (opened) yield opened.payload;
  }
}
