// Manages the secret from which every key and server password is derived. The person who holds it is the "operator".
import { randomBytes } from 'node:crypto';
import { OpsError } from '#libs/base';
import { formerSecrets, readSettings, type Environment } from '#libs/config';
import { withCredentials } from '#libs/runtime';
import { readDataFile, writeDataFile, type Secrets } from './files.ts';

export interface Operator {
  secret: string;
  former: string[];
  /** The environment, with the set-up identity's credentials in `NATS_URL` and `REDIS_URL`. */
  env: Environment;
}

/** The secrets from the environment, or else from the data directory. Before the first start there may be none. */
export function currentSecrets(env: Environment): { secret: string | undefined; former: string[] } {
  const kept = readDataFile(env, 'secrets.json');
  const secret = readSettings(env).OPSGATE_SECRET ?? kept?.secret;
  return { secret, former: [...formerSecrets(env), ...(kept?.former ?? [])] };
}

/**
 * The secrets and server addresses for a command that works on NATS or Redis directly. Throws if there is no secret.
 */
export function asOperator(given: Environment): Operator {
  const [{ secret, former }, running] = [currentSecrets(given), readDataFile(given, 'running.json')];
  if (!secret)
    throw new OpsError('Set OPSGATE_SECRET, or OPSGATE_DATA_DIR to where "opsgate up" ran.', { code: 'usage' });

  const asSetup = (url: string | undefined): string | undefined => url && withCredentials(url, 'setup', secret);
  const NATS_URL = asSetup(given.NATS_URL ?? running?.natsUrl);
  const REDIS_URL = asSetup(given.REDIS_URL ?? running?.redisUrl);
  return { secret, former, env: { ...given, NATS_URL, REDIS_URL } };
}

/** Returns the secrets in the data directory. If there are none yet, it saves those `given`, or random ones. */
export function ensureSecrets(env: Environment, given?: Partial<Secrets>): Secrets {
  return readDataFile(env, 'secrets.json') ?? writeDataFile(env, 'secrets.json', { ...newSecrets(), ...given });
}

export function rotateSecrets(env: Environment): void {
  const { secret, former = [] } = ensureSecrets(env);
  writeDataFile(env, 'secrets.json', { ...newSecrets(), former: [secret, ...former] });
}

function newSecrets(): Secrets {
  const random = (): string => randomBytes(32).toString('base64url');
  return { version: 1, secret: random(), adminKey: `opsg_${random()}` };
}
