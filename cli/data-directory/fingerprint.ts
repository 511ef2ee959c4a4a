import { join } from 'node:path';
import { deriveKey, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { hasRedisRunWith } from '#libs/runtime';
import { dataDirectory, keep, readKept } from './files.ts';
import { secretsOf } from './secrets.ts';

const fingerprintOf = (secret: string): string => deriveKey(secret, 'fingerprint').toString('hex');

/** Call it before anything is sealed with the secret. */
export function keepFingerprint(env: Environment, secret: string): void {
  keep(env, 'fingerprint.json', { version: 1, fingerprint: fingerprintOf(secret) });
}

/**
 * Throws when the data directory was sealed by a secret that is neither the current one nor a former one. Where it has
 * no fingerprint, `otherwise` may tell from the data itself.
 */
export async function requireOwnSecret(
  env: Environment,
  otherwise?: (secrets: string[]) => Promise<boolean | undefined>,
): Promise<void> {
  const { secret, former } = secretsOf(env);
  const secrets = secret ? [secret, ...former] : former;
  const kept = readKept(env, 'fingerprint.json')?.fingerprint;
  const isOwn = kept ? secrets.some((each) => fingerprintOf(each) === kept) : await otherwise?.(secrets);
  if (isOwn !== false) return;
  throw new OpsError(
    `The data in ${dataDirectory(env)} was sealed with another secret. ${remedyFor(env)} To start afresh, move that folder away.`,
    { code: 'secret_wrong' },
  );
}

/** For a command that leaves the audit log alone. Data with no fingerprint is told by the users that its Redis last had. */
export function requireRedisSecret(env: Environment): Promise<void> {
  const directory = join(dataDirectory(env), 'redis');
  return requireOwnSecret(env, async (secrets) => (env.REDIS_URL ? undefined : hasRedisRunWith(directory, secrets)));
}

function remedyFor(env: Environment): string {
  if (!env.OPSGATE_SECRET)
    return `Put back the ${join(dataDirectory(env), 'secrets.json')} that holds that one, or set OPSGATE_SECRET to it.`;
  const unset = readKept(env, 'secrets.json') ? ' If it is the one in secrets.json, unset OPSGATE_SECRET.' : '';
  return `Set OPSGATE_SECRET to that one, or name it in OPSGATE_FORMER_SECRETS.${unset}`;
}
