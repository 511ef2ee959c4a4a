import { join } from 'node:path';
import { deriveKeyring } from '#libs/base';
import type { Environment } from '#libs/config';
import { hasRedisRunWith } from '#libs/runtime';
import { isWrittenWith, locate, openForWriting, requireCheckpointFits } from '../../services/audit/operator.ts';
import { dataDirectory } from '../data-directory.ts';
import { secretsOf } from '../operations/operator.ts';
import { requireOwnSecret } from './fingerprint.ts';

/** Throws when a start would harm what is stored. It comes before any secret is generated, or any server started. */
export async function requireFitData(env: Environment): Promise<void> {
  const { secret = '', former } = secretsOf(env);
  const keyring = deriveKeyring(secret, former, 'chain');
  const location = locate(env, dataDirectory(env));
  await using database = await openForWriting(location);
  await requireOwnSecret(
    env,
    async (secrets) =>
      (await isWrittenWith(database, location.checkpointFile, keyring)) ??
      hasRedisRunWith(join(dataDirectory(env), 'redis'), secrets),
  );
  await requireCheckpointFits(database, location.checkpointFile, keyring);
}
