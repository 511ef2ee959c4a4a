import type { Redis } from 'ioredis';
import { connectBus, type Bus } from '#libs/bus';
import { openConcealer, type Concealer } from '#libs/concealer';
import { readPolicy, readSettings, type Config, type Environment, type Settings } from '#libs/config';
import { catalogs } from '#libs/connectors';
import { OpsError } from '#libs/errors';
import { createLogger, type Logger } from '#libs/log';
import { replyTo, type ReplyBody, type Request } from '#libs/messages';
import { createVault, type Vault } from '#libs/pii';
import { connectRedis } from '#libs/redis';
import { createCourier, openTrail, type Subject, type Trail } from '#libs/trail';
import { keyVariable, type Purpose, type ServiceName } from './environment.ts';

/** Shorter values are placeholders, such as a local model's dummy key, and would blot out ordinary words. */
const MIN_SECRET_CHARS = 8;

/** What every service is built from. */
export interface Service {
  env: Environment;
  settings: Settings;
  policy: Config;
  log: Logger;
  bus: Bus;
  redis: Redis;
  key: (purpose: Purpose) => Buffer;
  vault: (request: Pick<Request, 'conversation'>) => Vault;
  concealer: (request: Pick<Request, 'conversation'>) => Concealer;
  trail: (subject: Subject) => Trail;
  reply: (request: Request, body: ReplyBody) => Promise<void>;
}

/** What a service's `start` returns. `stop` is called once its queues have drained. */
export interface Running {
  stop?: () => Promise<unknown>;
}

/** `env` is what `environmentFor` gave. */
export async function openService(name: ServiceName, env: Environment): Promise<Service> {
  const required = (variable: string): string => env[variable] ?? missing(variable, name);
  const key = (purpose: Purpose): Buffer => Buffer.from(required(keyVariable(purpose)), 'hex');
  const settings = readSettings(env);
  const policy = readPolicy(settings.OPSGATE_CONFIG, catalogs);
  const log = createLogger(name, settings.OPSGATE_LOG_LEVEL);

  const redis = connectRedis(required('REDIS_URL'), log);
  await redis.ping().catch((cause: unknown) => {
    throw new OpsError('Redis cannot be reached. Check REDIS_URL.', { code: 'redis_unreachable', cause });
  });
  const bus = await connectBus({ url: required('NATS_URL'), key: key('bus'), redis, log });

  const courier = createCourier(bus);
  const piiKey = key('pii');
  const secrets = Object.entries(env).flatMap(([variable, value = '']) =>
    /_(TOKEN|KEY|SECRET|PASSWORD)(_|$)/.test(variable) && value.length >= MIN_SECRET_CHARS ? [value] : [],
  );
  const vault: Service['vault'] = ({ conversation }) => createVault(piiKey, conversation, secrets);

  return {
    env,
    settings,
    policy,
    log,
    bus,
    redis,
    key,
    vault,
    concealer: ({ conversation }) => openConcealer(redis, key('concealed'), conversation),
    trail: (subject) => openTrail(courier, name, vault(subject), subject),
    reply(request, body) {
      const reply = replyTo(request, body);
      return bus.publish('replies', `${request.id}:${reply.sequence}`, reply);
    },
  };
}

function missing(variable: string, service: ServiceName): never {
  throw new OpsError(`Set ${variable}: the ${service} service needs it.`, { code: 'settings_invalid' });
}
