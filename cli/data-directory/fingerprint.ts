// Keeps opsgate from starting with the wrong secret, which could not open the stored data.
import { join } from 'node:path';
import { deriveKey, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { hasRedisRunWith } from '#libs/runtime';
import { dataDirectory, readDataFile, redisDirectory, writeDataFile } from './files.ts';
import { currentSecrets } from './secrets.ts';

const computeFingerprint = (secret: string): string => deriveKey(secret, 'fingerprint').toString('hex');

/** Saves the secret's fingerprint. Call this before anything is encrypted with the secret. */
export function saveFingerprint(env: Environment, secret: string): void {
  writeDataFile(env, 'fingerprint.json', { version: 1, fingerprint: computeFingerprint(secret) });
}

/**
 * Throws when the data directory was encrypted with a secret that is neither the current one nor a former one. If the
 * directory has no fingerprint, `otherwise` is called to judge from the data itself.
 */
export async function requireOwnSecret(
  env: Environment,
  otherwise?: (secrets: string[]) => Promise<boolean | undefined>,
): Promise<void> {
  const { secret, former } = currentSecrets(env);
  const secrets = secret ? [secret, ...former] : former;
  const kept = readDataFile(env, 'fingerprint.json')?.fingerprint;
  const isOwn = kept ? secrets.some((each) => computeFingerprint(each) === kept) : await otherwise?.(secrets);
  if (isOwn !== false) return;
  throw new OpsError(
    `The data in ${dataDirectory(env)} was sealed with another secret. ${remedyFor(env)} To start afresh, move that folder away.`,
    { code: 'secret_wrong' },
  );
}

/**
 * Like `requireOwnSecret`, for a command that does not open the audit log. If there is no fingerprint, it checks the
 * users in Redis's saved configuration.
 */
export function requireRedisSecret(env: Environment): Promise<void> {
  const directory = redisDirectory(env);
  return requireOwnSecret(env, async (secrets) => (env.REDIS_URL ? undefined : hasRedisRunWith(directory, secrets)));
}

function remedyFor(env: Environment): string {
  if (!env.OPSGATE_SECRET)
    return `Put back the ${join(dataDirectory(env), 'secrets.json')} that holds that one, or set OPSGATE_SECRET to it.`;
  const unset = readDataFile(env, 'secrets.json') ? ' If it is the one in secrets.json, unset OPSGATE_SECRET.' : '';
  return `Set OPSGATE_SECRET to that one, or name it in OPSGATE_FORMER_SECRETS.${unset}`;
}
