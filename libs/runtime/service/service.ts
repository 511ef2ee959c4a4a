import type { Redis } from 'ioredis';
import { createLogger, createSealer, type Keyring, type Logger, type Sealer } from '#libs/base';
import {
  readPolicy,
  readSettings,
  type Config,
  type Environment,
  type Settings,
  type SourceConfig,
} from '#libs/config';
import { failure, replyTo, type Payload, type ReplyBody, type Request } from '#libs/messages';
import { createTokenizer, openConcealer, type Concealer, type Tokenizer } from '#libs/privacy';
import { createEventBatcher } from '../audit/event-batcher.ts';
import { openAuditTrail, type AuditSubject, type AuditTrail } from '../audit/trail.ts';
import { isBusy, openBus, type Bus } from '../bus/bus.ts';
import { connectNats } from '../bus/connect.ts';
import { createMetrics, type Metrics } from './metrics.ts';
import { reachRedis } from '../redis/connect.ts';
import { readKeyring } from '../walls/identities.ts';
import { TIMINGS, type Timings } from '../timings.ts';
import { apiPrefixFor } from '../walls/nats-users.ts';
import type { KeyPurpose, ServiceName } from '../walls/walls.ts';

/**
 * A shorter value is not hidden as a secret. It is a placeholder, such as a local model's dummy key, and hiding it
 * would blot out ordinary words.
 */
const MIN_SECRET_CHARS = 8;

type RequestQueue = 'received' | 'unsure' | 'recipes' | 'programs' | 'watched' | 'unhurried';

/** What a service is built from. Only the service's main.ts sees all of it, and passes each function what it uses. */
export interface Service {
  env: Environment;
  settings: Settings;
  policy: Config;
  /** The clock, in epoch milliseconds. */
  now: () => number;
  timings: Timings;
  log: Logger;
  bus: Bus;
  redis: Redis;
  metrics: Metrics;
  keyring: (purpose: KeyPurpose) => Keyring;
  /** The keyring's current key. */
  key: (purpose: KeyPurpose) => Buffer;
  sealer: (purpose: KeyPurpose) => Sealer;
  tokenizer: (request: Pick<Request, 'conversation'>) => Tokenizer;
  concealer: (request: Pick<Request, 'conversation'>) => Concealer;
  trail: (subject: AuditSubject) => AuditTrail;
  reply: (request: Request, body: ReplyBody) => Promise<void>;
  /** Queues a request for the next service. When that queue is full, the asker is told so instead. */
  enqueue: <T extends RequestQueue>(topic: T, payload: Payload<T>) => Promise<void>;
  /**
   * Takes no more messages, and gives those in progress `graceMs` to finish. Unfinished messages go back to their
   * queues. Then it calls `stop`, while publishing still works, and closes the connections to NATS and Redis.
   */
  close: (options?: Running & { graceMs?: number }) => Promise<void>;
}

/** What a service's `start` returns. `stop` is called once its queues have drained. */
export interface Running {
  stop?: () => Promise<unknown>;
}

/**
 * Reads the settings and the policy, and connects to NATS and Redis. `env` is the environment that the launcher made
 * for this service: it holds derived keys, and not the secret.
 */
export async function openService(
  name: ServiceName,
  env: Environment,
  sources: SourceConfig[],
  { now = Date.now, timings = TIMINGS }: Partial<Pick<Service, 'now' | 'timings'>> = {},
): Promise<Service> {
  const keyring = (purpose: KeyPurpose): Keyring => readKeyring(env, purpose);
  const key = (purpose: KeyPurpose): Buffer => keyring(purpose)[0];
  const sealer = (purpose: KeyPurpose): Sealer => createSealer(...keyring(purpose));
  const settings = readSettings(env);
  const policy = readPolicy(settings.OPSGATE_CONFIG, sources);
  const log = createLogger(name, settings.OPSGATE_LOG_LEVEL);

  const [redis, connection] = await Promise.all([reachRedis(env, log), connectNats(env, name)]);
  const metrics = createMetrics(() => bus.depths());
  const apiPrefix = apiPrefixFor(env.NATS_URL);
  const bus = openBus({
    connection,
    apiPrefix,
    sealer: sealer('bus'),
    redis,
    log,
    timings: timings.bus,
    onLoss: metrics.loss,
  });

  const batchEvents = createEventBatcher(bus, metrics.note, timings.bus.auditBatchMs);
  const author = { service: name, key: key('own'), batchEvents, now, sources };
  const piiKey = key('pii');
  const secrets = Object.entries(env).flatMap(([variable, value = '']) =>
    /_(TOKEN|KEY|SECRET|PASSWORD)(_|$)/.test(variable) && value.length >= MIN_SECRET_CHARS ? [value] : [],
  );
  const tokenizer: Service['tokenizer'] = ({ conversation }) => createTokenizer(piiKey, conversation, secrets);

  function reply(request: Request, body: ReplyBody): Promise<void> {
    const whole = replyTo(request, body);
    return bus.publish('replies', `${request.id}:${whole.sequence}`, whole);
  }

  return {
    env,
    settings,
    policy,
    now,
    timings,
    log,
    bus,
    redis,
    metrics,
    keyring,
    key,
    sealer,
    tokenizer,
    concealer: ({ conversation }) => openConcealer(redis, keyring('concealed'), conversation),
    trail: (subject) => openAuditTrail(author, tokenizer(subject), subject),
    reply,
    async enqueue(topic, payload) {
      const { request } = payload;
      await bus.publish(topic, request.id, payload).catch((error: unknown) => {
        if (!isBusy(error)) throw error;
        return reply(request, failure(error, request));
      });
    },
    async close({ graceMs = 0, stop } = {}) {
      try {
        await bus.drain(graceMs);
        await stop?.();
      } finally {
        await bus.close();
        redis.disconnect();
      }
    },
  };
}
