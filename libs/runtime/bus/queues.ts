import {
  AckPolicy,
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  jetstreamManager,
  RetentionPolicy,
  type JetStreamManager,
  type StreamConfig,
} from '@nats-io/jetstream';
import { nanos, type NatsConnection } from '@nats-io/transport-node';
import { messageOf, OpsError } from '#libs/base';
import { CONSUMER, streamName, subjectName, topics, type Topic } from '#libs/messages';
import { TIMINGS } from '../timings.ts';

/** How long a message is kept. A service can be down for a week without losing an audit event or an outcome. */
export const MAX_AGE_MS = 7 * 24 * 3_600_000;
const SET_UP_TIMEOUT_MS = 15_000;

/** The most messages that each queue of new work accepts. One replica clears that many within a minute or two. */
export const MAX_WAITING: Partial<Record<Topic, number>> = {
  received: 5_000,
  recipes: 5_000,
  unsure: 500,
  programs: 500,
  watched: 5_000,
  unhurried: 5_000,
};
/**
 * How long new work may wait, which is as long as an answer is kept. This expiry also clears the acknowledged messages
 * that a killed NATS 2.9 leaves in a queue.
 */
const MAX_WAIT_MS = 24 * 3_600_000;
/**
 * The most messages in each of the other queues. Their messages come from work that was already accepted, so they need
 * plenty of room. When such a queue is full, the sender retries.
 */
const MAX_FOLLOW_UP_MESSAGES = 1_000_000;
/** When there are more dead letters than this, the oldest are dropped. */
const MAX_DEAD_LETTERS = 10_000;

interface ProvisionOptions {
  /** The number of copies of each stream. If left out, a new stream gets one, and an existing stream is unchanged. */
  replicas?: number | undefined;
  /** Must be the `timings.bus.leaseMs` of the services, which pace their heartbeats by it. */
  leaseMs?: number;
}

/** Creates the streams and their consumers, or brings them up to date. Only the set-up identity may do this. */
export async function provision(connection: NatsConnection, options: ProvisionOptions): Promise<void> {
  const { replicas, leaseMs = TIMINGS.bus.leaseMs } = options;
  const common = { max_age: nanos(MAX_AGE_MS), ...(replicas && { num_replicas: replicas }) };
  const queues = Object.keys(topics) as Topic[];

  async function createQueue(manager: JetStreamManager, topic: Topic, bytes: number | undefined): Promise<void> {
    await putStream(manager, bytes, {
      ...common,
      name: streamName(topic),
      subjects: [subjectName(topic)],
      retention: RetentionPolicy.Workqueue,
      max_msgs: MAX_WAITING[topic] ?? MAX_FOLLOW_UP_MESSAGES,
      ...(topic in MAX_WAITING && { max_age: nanos(MAX_WAIT_MS) }),
      discard: DiscardPolicy.New,
    });
    const workers = {
      durable_name: CONSUMER,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(leaseMs),
      // Each replica bounds its own work, and messages that wait for a retry must not hold up new ones.
      max_ack_pending: -1,
    };
    const { delivered } = await manager.consumers.add(streamName(topic), workers);
    // An older server that is killed as a queue runs empty can start its numbering again (nats-server#6789).
    // The consumer would then skip all that arrives until the numbers catch up.
    if (delivered.stream_seq <= (await manager.streams.info(streamName(topic))).state.last_seq) return;
    await manager.consumers.delete(streamName(topic), CONSUMER);
    await manager.consumers.add(streamName(topic), workers);
  }

  try {
    const manager = await jetstreamManager(connection, { timeout: SET_UP_TIMEOUT_MS });
    const dead = { ...common, name: streamName('dead'), subjects: [subjectName('dead.*')], max_msgs: MAX_DEAD_LETTERS };
    const bytes = await requiredBytes(manager, queues.length + 1, replicas ?? 1);
    await putStream(manager, bytes, dead);
    for (const topic of queues) await createQueue(manager, topic, bytes);
  } catch (cause) {
    const remedy = `It needs JetStream on, with room for ${queues.length + 1} streams${replicas && replicas > 1 ? `, and ${replicas} servers for NATS_REPLICAS` : ''}.`;
    throw new OpsError(`NATS did not create the queues (${messageOf(cause)}). ${remedy}`, {
      code: 'queues_not_created',
      cause,
    });
  }
}

/** Creates the queues now, and again after each reconnection, since the server may come back with an empty disk. */
export async function keepProvisioned(
  connection: NatsConnection,
  options: ProvisionOptions,
  onFault: (error: unknown) => void,
): Promise<void> {
  await provision(connection, options);
  void (async () => {
    for await (const { type } of connection.status()) {
      if (type === 'reconnect') await provision(connection, options).catch(onFault);
    }
  })();
}

/** Updates or creates a stream. Only a new stream is given the size `bytes`, so a size that an admin set is kept. */
async function putStream(
  { streams }: JetStreamManager,
  bytes: number | undefined,
  config: Partial<StreamConfig> & { name: string },
): Promise<void> {
  await streams.update(config.name, config).catch((error: unknown) => {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound)) throw error;
    return streams.add({ ...config, ...(bytes && { max_bytes: bytes }) });
  });
}

const MAX_STREAM_BYTES = 256 * 2 ** 20;
/** The part of the account's storage that the queues take. The rest is for other streams and for future queues. */
const SHARE_OF_ACCOUNT = 0.5;

/** The size limit for each new stream. Undefined unless the account requires a limit, as managed accounts may. */
async function requiredBytes(
  manager: JetStreamManager,
  streams: number,
  replicas: number,
): Promise<number | undefined> {
  const account = await manager.getAccountInfo();
  // An account has either one set of limits, or one for each number of replicas.
  const { limits } = Object.entries(account.tiers ?? {}).find(([tier]) => tier === `R${replicas}`)?.[1] ?? account;
  if (!limits.max_bytes_required) return undefined;
  const share = Math.floor((limits.max_storage * SHARE_OF_ACCOUNT) / (streams * replicas));
  // A limit that is not set is zero or negative.
  return Math.min(...[share, limits.storage_max_stream_bytes, MAX_STREAM_BYTES].filter((bytes) => bytes > 0));
}
