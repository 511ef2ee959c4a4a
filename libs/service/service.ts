import type { Redis } from 'ioredis';
import { connectNats, isBusy, openBus, type Bus } from '#libs/bus';
import { openConcealer, type Concealer } from '#libs/concealer';
import { readPolicy, readSettings, type Config, type Environment, type Settings } from '#libs/config';
import { catalogs } from '#libs/connectors';
import { createSealer, type Keyring, type Sealer } from '#libs/keys';
import { createLogger, type Logger } from '#libs/log';
import { failure, replyTo, type Payload, type ReplyBody, type Request } from '#libs/messages';
import { createMetrics, type Metrics } from '#libs/metrics';
import { createVault, type Vault } from '#libs/pii';
import { reachRedis } from '#libs/redis';
import { createCourier, openTrail, type Subject, type Trail } from '#libs/trail';
import { apiPrefixOf, keyringIn, type Purpose, type ServiceName } from '#libs/walls';

/** Shorter values are placeholders, such as a local model's dummy key, and would blot out ordinary words. */
const MIN_SECRET_CHARS = 8;

type Stage = 'received' | 'unsure' | 'recipes' | 'programs';

/** What every service is built from. */
export interface Service {
  env: Environment;
  settings: Settings;
  policy: Config;
  log: Logger;
  bus: Bus;
  redis: Redis;
  metrics: Metrics;
  keyring: (purpose: Purpose) => Keyring;
  /** The current one of the keyring. */
  key: (purpose: Purpose) => Buffer;
  sealer: (purpose: Purpose) => Sealer;
  vault: (request: Pick<Request, 'conversation'>) => Vault;
  concealer: (request: Pick<Request, 'conversation'>) => Concealer;
  trail: (subject: Subject) => Trail;
  reply: (request: Request, body: ReplyBody) => Promise<void>;
  /** Queues a request for its next stage. When that queue is full, the asker is told so instead. */
  handOn: <T extends Stage>(topic: T, payload: Payload<T>) => Promise<void>;
}

/** What a service's `start` returns. `stop` is called once its queues have drained. */
export interface Running {
  stop?: () => Promise<unknown>;
}

/** `env` is what `environmentFor` gave. */
export async function openService(name: ServiceName, env: Environment): Promise<Service> {
  const keyring = (purpose: Purpose): Keyring => keyringIn(env, purpose);
  const key = (purpose: Purpose): Buffer => keyring(purpose)[0];
  const sealer = (purpose: Purpose): Sealer => createSealer(...keyring(purpose));
  const settings = readSettings(env);
  const policy = readPolicy(settings.OPSGATE_CONFIG, catalogs);
  const log = createLogger(name, settings.OPSGATE_LOG_LEVEL);

  const [redis, connection] = await Promise.all([reachRedis(env, log), connectNats(env, name)]);
  const metrics = createMetrics(() => bus.depths());
  const apiPrefix = apiPrefixOf(env.NATS_URL);
  const bus = openBus({ connection, apiPrefix, sealer: sealer('bus'), redis, log, onLoss: metrics.loss });

  const author = { service: name, key: key('own'), courier: createCourier(bus, metrics.note) };
  const piiKey = key('pii');
  const secrets = Object.entries(env).flatMap(([variable, value = '']) =>
    /_(TOKEN|KEY|SECRET|PASSWORD)(_|$)/.test(variable) && value.length >= MIN_SECRET_CHARS ? [value] : [],
  );
  const vault: Service['vault'] = ({ conversation }) => createVault(piiKey, conversation, secrets);

  function reply(request: Request, body: ReplyBody): Promise<void> {
    const whole = replyTo(request, body);
    return bus.publish('replies', `${request.id}:${whole.sequence}`, whole);
  }

  return {
    env,
    settings,
    policy,
    log,
    bus,
    redis,
    metrics,
    keyring,
    key,
    sealer,
    vault,
    concealer: ({ conversation }) => openConcealer(redis, keyring('concealed'), conversation),
    trail: (subject) => openTrail(author, vault(subject), subject),
    reply,
    async handOn(topic, payload) {
      const { request } = payload;
      await bus.publish(topic, request.id, payload).catch((error: unknown) => {
        if (!isBusy(error)) throw error;
        return reply(request, failure(error, request));
      });
    },
  };
}
