import { setTimeout as sleep } from 'node:timers/promises';
import { jetstream, jetstreamManager, type Consumer } from '@nats-io/jetstream';
import { connect, type NatsConnection } from '@nats-io/transport-node';
import type { Redis } from 'ioredis';
import { messageOf, OpsError } from '#libs/errors';
import { createSealer } from '#libs/keys';
import type { Logger } from '#libs/log';
import { topics, type Payload, type Topic } from '#libs/messages';
import { deliver, type Worker } from './delivery.ts';
import { createEnvelopes } from './envelope.ts';
import { startPuller, type Puller } from './puller.ts';
import { CONSUMER, createDeadLetters, createQueue, streamOf, subjectOf } from './streams.ts';

/** How long a message stays with a replica that has gone quiet. */
const LEASE_MS = 6_000;
/** Under the three seconds in which Slack wants its acknowledgement. */
const PUBLISH_TIMEOUT_MS = 2_500;
const SET_UP_TIMEOUT_MS = 15_000;
const LAST_WORDS_MS = 1_000;

export interface BusOptions {
  url: string;
  key: Buffer;
  redis: Redis;
  log: Logger;
  leaseMs?: number;
}

export interface Bus {
  /** Resolves once the message is stored. A repeat of `id` within two minutes is dropped. */
  publish<T extends Topic>(topic: T, id: string, payload: Payload<T>): Promise<void>;
  /** Shares the topic's messages with the other replicas, delivering each at least once. */
  consume<T extends Topic>(topic: T, worker: Worker<T>): void;
  isConnected(): boolean;
  /** Takes no more work, gives the work in hand `graceMs` to end, and hands the rest back. Publishing still works. */
  drain(graceMs: number): Promise<void>;
  close(): Promise<void>;
}

export async function connectBus({ url, key, redis, log, leaseMs = LEASE_MS }: BusOptions): Promise<Bus> {
  const connection = await dial(url);
  const manager = await jetstreamManager(connection, { timeout: SET_UP_TIMEOUT_MS });
  const stream = jetstream(connection, { timeout: PUBLISH_TIMEOUT_MS });
  const envelopes = createEnvelopes(createSealer(key), redis);
  const outOfTime = new AbortController();
  const pullers: Puller[] = [];
  let connected = true;

  async function setUp(): Promise<void> {
    await createDeadLetters(manager);
    for (const topic of Object.keys(topics) as Topic[]) await createQueue(manager, topic, leaseMs);
  }

  async function watchConnection(): Promise<void> {
    for await (const { type } of connection.status()) {
      if (type !== 'disconnect' && type !== 'reconnect') continue;
      connected = type === 'reconnect';
      log.warn(connected ? 'nats is back' : 'nats unreachable');
      if (!connected) continue;
      // The server may have come back with an empty disk.
      await setUp().catch((err: unknown) => log.error({ err }, 'queues could not be set up'));
      for (const puller of pullers) puller.refetch();
    }
  }

  await setUp();
  void watchConnection();

  return {
    async publish(topic, id, payload) {
      const bytes = await envelopes.seal(topic, payload);
      await stream.publish(subjectOf(topic), bytes, { msgID: id });
    },
    consume(topic, worker) {
      let consumer: Consumer | undefined;
      const topicLog = log.child({ topic });
      const puller = startPuller({
        concurrency: worker.concurrency,
        log: topicLog,
        async fetch(count) {
          consumer ??= await stream.consumers.get(streamOf(topic), CONSUMER);
          return consumer.fetch({ max_messages: count, expires: 10_000 });
        },
        deliver: (message) =>
          deliver(message, {
            topic,
            worker,
            envelopes,
            leaseMs,
            log: topicLog,
            signal: outOfTime.signal,
            deadLetter: ({ data }) => stream.publish(subjectOf(`dead.${topic}`), data),
          }),
      });
      pullers.push(puller);
    },
    isConnected: () => connected,
    async drain(graceMs) {
      const finished = Promise.all(pullers.map((puller) => puller.finish()));
      await Promise.race([finished, sleep(graceMs, undefined, { ref: false })]);
      outOfTime.abort(new OpsError('The service is stopping.', { code: 'stopping', retryable: true }));
      await Promise.race([finished, sleep(LAST_WORDS_MS, undefined, { ref: false })]);
    },
    close: () => (connected ? connection.drain() : connection.close()),
  };
}

async function dial(url: string): Promise<NatsConnection> {
  const { host, username, password } = new URL(url);
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  try {
    return await connect({
      servers: host,
      ...(pass ? { user, pass } : { token: user || undefined }),
      ...(url.startsWith('tls:') && { tls: {} }),
      maxReconnectAttempts: -1,
      reconnectTimeWait: 250,
      pingInterval: 10_000,
      noAsyncTraces: true,
    });
  } catch (cause) {
    throw new OpsError(`NATS at ${host} cannot be reached (${messageOf(cause)}). Check NATS_URL.`, {
      code: 'nats_unreachable',
      cause,
    });
  }
}
