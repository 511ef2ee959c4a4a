// The bus carries messages between services. Each topic is a work queue in NATS JetStream (queues.ts), and each message
// is encrypted (envelope.ts). A replica fetches as many messages as it can work on (puller.ts). It then acknowledges,
// retries or gives up on each message (delivery.ts).
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstream, JetStreamApiError, type Consumer } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import type { Redis } from 'ioredis';
import { OpsError, type Logger, type Sealer } from '#libs/base';
import { CONSUMER, streamName, subjectName, type Payload, type Topic } from '#libs/messages';
import { TIMINGS, type Timings } from '../timings.ts';
import { createAttempts } from './attempts.ts';
import { deadLetterHeaders } from './dead-letters.ts';
import { deliver, PROBE, type Worker } from './delivery.ts';
import { createEnvelopes } from './envelope.ts';
import { startPuller, type Puller } from './puller.ts';

const BUSY = {
  en: 'opsgate is busy: too many requests are waiting, so this one was not started. Ask again in a minute.',
  ko: 'opsgate에 대기 중인 요청이 너무 많아 이 요청은 시작하지 않았습니다. 잠시 뒤에 다시 요청해 주세요.',
};

interface BusOptions {
  connection: NatsConnection;
  /** The subject prefix of JetStream's API in the connection's account, if it is not the usual `$JS.API`. */
  apiPrefix?: string | undefined;
  sealer: Sealer;
  redis: Redis;
  log: Logger;
  /** Called for each message that a full queue refused (`busy`) or that went to the dead letters (`dead`). */
  onLoss?: (kind: 'busy' | 'dead', topic: Topic) => void;
  timings?: Timings['bus'];
}

export interface Bus {
  /** Resolves once the message is stored, or throws `busy`. A repeat of `id` within two minutes is dropped. */
  publish<T extends Topic>(topic: T, id: string, payload: Payload<T>): Promise<void>;
  /** Shares the topic's messages with the other replicas, delivering each at least once. */
  consume<T extends Topic>(topic: T, worker: Worker<T>): void;
  /** For each topic that is consumed here, how many messages are waiting or in progress across all replicas. */
  depths(): Promise<[Topic, number][]>;
  isConnected(): boolean;
  /** False once `drain` has been called, and while a consumed queue is missing. */
  isConsuming(): Promise<boolean>;
  /** False while a queue that failed to store a message from this replica is still failing. */
  isStoring(): Promise<boolean>;
  /**
   * Stops taking messages, and gives those in progress `graceMs` to finish. Unfinished messages go back to their
   * queues. Publishing still works afterwards.
   */
  drain(graceMs: number): Promise<void>;
  close(): Promise<void>;
}

export const isBusy = (error: unknown): error is OpsError => error instanceof OpsError && error.code === 'busy';

const isFull = (error: unknown): boolean =>
  error instanceof JetStreamApiError && /maximum (messages|bytes)/.test(error.message);

/** The queues must already exist. The bus takes ownership of the connection, so closing the bus closes it. */
export function openBus(options: BusOptions): Bus {
  const { connection, apiPrefix = '$JS.API', sealer, redis, log, onLoss, timings = TIMINGS.bus } = options;
  const stream = jetstream(connection, { apiPrefix, timeout: timings.publishMs });
  const envelopes = createEnvelopes(sealer, redis);
  const outOfTime = new AbortController();
  const pullers = new Map<Topic, Puller>();
  const getConsumer = (topic: Topic): Promise<Consumer> => stream.consumers.get(streamName(topic), CONSUMER);
  const failing = new Set<Topic>();
  let connected = true;
  let draining = false;

  async function watchConnection(): Promise<void> {
    for await (const { type } of connection.status()) {
      if (type !== 'disconnect' && type !== 'reconnect') continue;
      connected = type === 'reconnect';
      log.warn(connected ? 'nats is back' : 'nats unreachable');
      if (connected) for (const puller of pullers.values()) puller.refetch();
    }
  }
  void watchConnection();

  async function store(topic: Topic, bytes: Uint8Array, msgID?: string): Promise<void> {
    try {
      await stream.publish(subjectName(topic), bytes, { msgID });
      failing.delete(topic);
    } catch (error) {
      failing[isFull(error) ? 'delete' : 'add'](topic);
      throw error;
    }
  }

  return {
    async publish(topic, id, payload) {
      const { bytes, release } = await envelopes.seal(topic, payload);
      await store(topic, bytes, id).catch(async (cause: unknown) => {
        if (!isFull(cause)) throw cause;
        onLoss?.('busy', topic);
        await release?.();
        throw new OpsError(BUSY, { code: 'busy', retryable: true, cause });
      });
    },
    consume(topic, worker) {
      let consumer: Consumer | undefined;
      const topicLog = log.child({ topic });
      const attempts = createAttempts(topic, redis, timings.leaseMs);
      const puller = startPuller({
        concurrency: worker.concurrency,
        refetchMs: timings.refetchMs,
        log: topicLog,
        async fetch(count) {
          consumer ??= await getConsumer(topic);
          return consumer.fetch({ max_messages: count, expires: 10_000 });
        },
        deliver: (message, aside) =>
          deliver(message, {
            topic,
            worker,
            envelopes,
            attempts,
            aside,
            timings,
            log: topicLog,
            signal: outOfTime.signal,
            async deadLetter({ data }, cause) {
              await stream.publish(subjectName(`dead.${topic}`), data, { headers: deadLetterHeaders(cause) });
              onLoss?.('dead', topic);
            },
          }),
      });
      pullers.set(topic, puller);
    },
    depths: () =>
      Promise.all(
        [...pullers.keys()].map(async (topic): Promise<[Topic, number]> => {
          const { num_pending, num_ack_pending } = await (await getConsumer(topic)).info(true);
          return [topic, num_pending + num_ack_pending];
        }),
      ),
    isConnected: () => connected,
    async isConsuming() {
      const found = await Promise.allSettled([...pullers.keys()].map(getConsumer));
      return !draining && found.length > 0 && found.every(({ status }) => status === 'fulfilled');
    },
    async isStoring() {
      // A replica that is not ready gets no requests, so it sends a probe to learn when the queue works again.
      await Promise.allSettled([...failing].map((topic) => store(topic, PROBE)));
      return failing.size === 0;
    },
    async drain(graceMs) {
      draining = true;
      const finished = Promise.all([...pullers.values()].map((puller) => puller.finish()));
      await Promise.race([finished, sleep(graceMs, undefined, { ref: false })]);
      outOfTime.abort(new OpsError('The service is stopping.', { code: 'stopping', retryable: true }));
      await Promise.race([finished, sleep(timings.handBackMs, undefined, { ref: false })]);
    },
    async close() {
      if (connection.isClosed()) return;
      // Draining sends what is still buffered, such as acknowledgements. It fails if the server goes away meanwhile.
      if (connected) await connection.drain().catch((err: unknown) => log.warn({ err }, 'nats not drained'));
      await connection.close();
    },
  };
}
