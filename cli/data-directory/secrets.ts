import { randomBytes } from 'node:crypto';
import { OpsError } from '#libs/base';
import { formerSecrets, readSettings, type Environment } from '#libs/config';
import { signedIn } from '#libs/runtime';
import { keep, readKept, type Secrets } from './files.ts';

export interface Operator {
  secret: string;
  former: string[];
  /** With `NATS_URL` and `REDIS_URL` signed in as the set-up identity. */
  env: Environment;
}

/** The variables where they are set, else what `up` keeps in the data directory. It has no secret before a first start. */
export function secretsOf(env: Environment): { secret: string | undefined; former: string[] } {
  const kept = readKept(env, 'secrets.json');
  const secret = readSettings(env).OPSGATE_SECRET ?? kept?.secret;
  return { secret, former: [...formerSecrets(env), ...(kept?.former ?? [])] };
}

/** Whoever holds the secret. */
export function asOperator(given: Environment): Operator {
  const [{ secret, former }, running] = [secretsOf(given), readKept(given, 'running.json')];
  if (!secret)
    throw new OpsError('Set OPSGATE_SECRET, or OPSGATE_DATA_DIR to where "opsgate up" ran.', { code: 'usage' });

  const asSetup = (url: string | undefined): string | undefined => url && signedIn(url, 'setup', secret);
  const NATS_URL = asSetup(given.NATS_URL ?? running?.natsUrl);
  const REDIS_URL = asSetup(given.REDIS_URL ?? running?.redisUrl);
  return { secret, former, env: { ...given, NATS_URL, REDIS_URL } };
}

/** The secrets in the data directory. Where there are none yet, they are made, from what is `given` or at random. */
export function keepSecrets(env: Environment, given?: Partial<Secrets>): Secrets {
  return readKept(env, 'secrets.json') ?? keep(env, 'secrets.json', { ...newSecrets(), ...given });
}

export function rotateSecrets(env: Environment): void {
  const { secret, former = [] } = keepSecrets(env);
  keep(env, 'secrets.json', { ...newSecrets(), former: [secret, ...former] });
}

function newSecrets(): Secrets {
  const random = (): string => randomBytes(32).toString('base64url');
  return { version: 1, secret: random(), adminKey: `opsg_${random()}` };
}
