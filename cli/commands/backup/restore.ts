// `opsgate restore`: fills an empty system from a backup. Redis's keys are staged and go live in one step at the end.
import { createWriteStream, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { commandName, deriveKeyring, OpsError } from '#libs/base';
import { FROZEN_KEY, readActiveChanges } from '#libs/changes';
import type { Environment } from '#libs/config';
import { CHANGE_PREFIX, reviveTimedChanges } from '../../../services/approval/operator.ts';
import { locate } from '../../../services/audit/operator.ts';
import { dataDirectory, readDataFile } from '../../data-directory/files.ts';
import { saveFingerprint } from '../../data-directory/fingerprint.ts';
import { lockDataDirectory } from '../../data-directory/lock.ts';
import { asOperator, ensureSecrets, type Operator } from '../../data-directory/secrets.ts';
import { usage } from '../../usage.ts';
import { openArchive, type Archive } from './archive.ts';
import { apiKeysIn, openRedis, operatorSealer } from './connections.ts';
import { makeWorkspace, Manifest, MANIFEST, RECORDS } from './contents.ts';
import { queuedEventsIn } from './queued-events.ts';
import { namesUnder, PLAN_PREFIX, writeRecords } from './records.ts';
import { placeAudit, recordRestore, removeAudit, requireAuditFits, requireNoAudit } from './restore-audit.ts';
import { chooseKeys, endOpenPlans, revokeAllBut } from './restore-safeguards.ts';
import { besideBackup, readSecretFile, type Secrets } from './secret-file.ts';
import { openStaging } from './staging.ts';

export interface RestoreOptions {
  keys?: string;
  audit: boolean;
  secretFile?: string;
}

export async function restore(env: Environment, file: string, options: RestoreOptions): Promise<void> {
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.use(lockDataDirectory(env));
  const location = locate(env, dataDirectory(env));
  if (options.audit) requireNoAudit(location);

  const workspace = makeWorkspace(env);
  const archive = await openArchive(file === '-' ? await spoolInput(workspace) : file);
  const backupSecrets = archive.secrets ?? secretsFor(file, options);
  const [operator, opener] = operatorFor(archive, backupSecrets, env);
  const chainKeys = deriveKeyring(operator.secret, operator.former, 'chain');
  await archive.unpack(opener, workspace);
  const manifest = Manifest.parse(JSON.parse(readFileSync(join(workspace, MANIFEST), 'utf8')));
  const chosen = chooseKeys(manifest, options.keys);
  if (options.audit) await requireAuditFits(location, manifest, workspace, chainKeys);

  const connect = await openRedis(operator, cleanUp);
  const redis = connect('');
  const staging = cleanUp.use(await openStaging(redis));
  await writeRecords(redis, staging.prefix, join(workspace, RECORDS));
  const staged = connect(staging.prefix);
  const plans = await endOpenPlans(
    staged,
    operatorSealer(operator, 'plans'),
    namesUnder(redis, staging.prefix + PLAN_PREFIX),
  );
  await reviveTimedChanges(staged, namesUnder(redis, staging.prefix + CHANGE_PREFIX));
  const active = await readActiveChanges(staged, operatorSealer(operator, 'active'));
  const keys = await revokeAllBut(apiKeysIn(staged, operator), chosen);
  await staged.set(FROZEN_KEY, 1);

  try {
    if (options.audit) await placeAudit(location, workspace);
    const restored = { backup: manifest.createdAt, keys, plans };
    await recordRestore(location, chainKeys, queuedEventsIn(workspace, operator), restored);
    if (backupSecrets) ensureSecrets(env, backupSecrets);
    saveFingerprint(env, operator.secret);
    await staging.commit();
  } catch (error) {
    if (options.audit) removeAudit(location);
    throw error;
  }

  const lines = [
    `Restored the backup of ${manifest.createdAt}. Whatever happened after that is not in it.`,
    `API keys that work again: ${keys.join(', ') || 'none'}.`,
    plans.closed.length > 0 &&
      `These plans were open, and are now closed. Check whether each was applied: ${plans.closed.join(', ')}.`,
    plans.dropped.length > 0 &&
      `These plans were altered, or sealed with a secret that is not here, and are left out: ${plans.dropped.join(', ')}.`,
    active.changes.length > 0 &&
      `Changes with a time limit: ${active.changes.length}. Once opsgate runs, each is lifted at its time, or at once if that has passed.`,
    active.unread > 0 &&
      `Changes with a time limit that cannot be read, and will not be lifted: ${active.unread}. End them by hand.`,
    'A change with a time limit that was made after the backup will not be lifted. Check for one, such as Under Attack mode.',
    archive.secrets &&
      'That backup holds its own secret, so whoever has the file can read it. Make a new one, and remove it.',
    `Changes are frozen. Start opsgate, look it over, then run: ${commandName()} approvals unfreeze`,
  ];
  console.log(lines.filter(Boolean).join('\n'));
}

/** Saves standard input to a file, because a backup is read twice: once to check it, and once to unpack it. */
async function spoolInput(workspace: string): Promise<string> {
  if (process.stdin.isTTY) throw usage('Pipe a backup in, or name its file.');
  const file = join(workspace, 'input');
  await pipeline(process.stdin, createWriteStream(file));
  return file;
}

function secretsFor(file: string, { secretFile }: RestoreOptions): Secrets | undefined {
  if (secretFile) return readSecretFile(secretFile);
  const beside = besideBackup(file);
  return beside && existsSync(beside) ? readSecretFile(beside) : undefined;
}

/** Returns the operator with the secrets that this system will start with, and the secret that opens the backup. */
function operatorFor(archive: Archive, backupSecrets: Secrets | undefined, env: Environment): [Operator, string] {
  const kept = readDataFile(env, 'secrets.json');
  const secret = env.OPSGATE_SECRET ?? kept?.secret ?? backupSecrets?.secret;
  if (!secret) {
    throw new OpsError(
      `That backup does not hold its secret. Name its file with --secret-file, set OPSGATE_SECRET, or put secrets.json back in ${dataDirectory(env)}.`,
      { code: 'secret_missing' },
    );
  }
  const own = asOperator({ ...env, OPSGATE_SECRET: secret });
  const former = [...own.former, ...((!kept && backupSecrets?.former) || [])];
  const opener = [secret, ...former].find((each) => archive.opensWith(each));
  if (!opener) {
    const remedy = env.OPSGATE_SECRET
      ? 'Set OPSGATE_SECRET to that one, or name it in OPSGATE_FORMER_SECRETS.'
      : kept
        ? `It is not the one in ${join(dataDirectory(env), 'secrets.json')}. Use an empty data directory.`
        : 'Name its own secret file with --secret-file.';
    throw new OpsError(`That backup was made with another secret. ${remedy}`, { code: 'secret_wrong' });
  }
  return [{ secret, former, env: own.env }, opener];
}
