import { formerSecrets, readSettings, type Environment } from '#libs/config';
import { OpsError } from '#libs/errors';
import { signedIn } from '#libs/walls';
import { readKept } from '../data-directory.ts';

export interface Operator {
  secret: string;
  former: string[];
  /** With `NATS_URL` and `REDIS_URL` signed in as the set-up identity. */
  env: Environment;
}

/** Whoever holds the secret: the variables where they are set, else what `up` keeps in the data directory. */
export function asOperator(given: Environment): Operator {
  const [kept, running] = [readKept(given, 'secrets.json'), readKept(given, 'running.json')];
  const secret = readSettings(given).OPSGATE_SECRET ?? kept?.secret;
  if (!secret)
    throw new OpsError('Set OPSGATE_SECRET, or OPSGATE_DATA_DIR to where "opsgate up" ran.', { code: 'usage' });

  const former = [...formerSecrets(given), ...(kept?.former ?? [])];
  const asSetup = (url: string | undefined): string | undefined => url && signedIn(url, 'setup', secret);
  const NATS_URL = asSetup(given.NATS_URL ?? running?.natsUrl);
  const REDIS_URL = asSetup(given.REDIS_URL ?? running?.redisUrl);
  return { secret, former, env: { ...given, NATS_URL, REDIS_URL } };
}
