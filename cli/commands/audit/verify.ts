import { counted, deriveKeyring, messageOf, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { formatCount } from '#libs/messages';
import { locate, openForReading, verify } from '../../../services/audit/operator.ts';
import { dataDirectory } from '../../data-directory/files.ts';
import { asOperator } from '../../data-directory/secrets.ts';

/**
 * Verifies the audit log. It reads the database directly, so it need not trust the audit service, and it works while
 * that service is down.
 */
export async function verifyAudit(env: Environment): Promise<void> {
  const { secret, former } = asOperator(env);
  const keyring = deriveKeyring(secret, former, 'chain');
  const location = locate(env, dataDirectory(env));
  const database = await openForReading(location);
  try {
    const { events, pruned, checkpoint } = await verify(database, location.checkpointFile, keyring);
    const retention = pruned > 0 ? ` Retention has pruned the ${formatCount(pruned)} before them.` : '';
    console.log(
      `The audit log is intact: ${counted(events, 'event')}, with a checkpoint at event ${checkpoint}.${retention}`,
    );
  } catch (cause) {
    if (cause instanceof OpsError) throw cause;
    throw new OpsError(`The audit database cannot be read (${messageOf(cause)}).`, {
      code: 'audit_unavailable',
      cause,
    });
  } finally {
    await database.destroy();
  }
}
