// `opsgate walls` prints the server users that are derived from the secret. `opsgate rotate` replaces the secret.
import { deriveKeyring } from '#libs/base';
import type { Environment } from '#libs/config';
import { natsUsers, redisUsers } from '#libs/runtime';
import { locate, renewCheckpoint } from '../../services/audit/operator.ts';
import { dataDirectory, readDataFile } from '../data-directory/files.ts';
import { requireRedisSecret } from '../data-directory/fingerprint.ts';
import { lockDataDirectory } from '../data-directory/lock.ts';
import { asOperator, rotateSecrets } from '../data-directory/secrets.ts';
import { usage } from '../usage.ts';

export function printUsers(env: Environment, server: 'nats' | 'redis'): void {
  console.log({ nats: natsUsers, redis: redisUsers }[server](asOperator(env).secret));
}

export async function rotate(env: Environment): Promise<void> {
  if (env.OPSGATE_SECRET || !readDataFile(env, 'secrets.json')) {
    throw usage(
      'This rotates the secret that "opsgate up" generated, and none is in use here. To rotate your own, add it to OPSGATE_FORMER_SECRETS, set a new OPSGATE_SECRET, and start everything again.',
    );
  }
  using _lock = lockDataDirectory(env);
  await requireRedisSecret(env);
  rotateSecrets(env);
  const { secret, former } = asOperator(env);
  await renewCheckpoint(locate(env, dataDirectory(env)).checkpointFile, deriveKeyring(secret, former, 'chain'));
  console.log('The secret and the generated admin key are new. What is stored still opens. Start opsgate again.');
}
