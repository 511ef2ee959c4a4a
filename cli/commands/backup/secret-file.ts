import { existsSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, OpsError } from '#libs/base';
import { readJsonFile, removeAtExit } from '../../data-directory/files.ts';
import { usage } from '../../usage.ts';

/** The secrets that open a backup and the data inside it. `secrets.json` has these fields too. */
export const Secrets = z.object({ secret: z.string().min(1), former: z.array(z.string()).optional() });
export type Secrets = z.infer<typeof Secrets>;

const SecretFile = Secrets.extend({ version: z.literal(1) });

/** The default path of the secret file. A backup on standard input or output has none. */
export const besideBackup = (file: string): string | undefined => (file === '-' ? undefined : `${file}.secret`);

export function readSecretFile(path: string): Secrets {
  const { data } = SecretFile.safeParse(
    statSync(path, { throwIfNoEntry: false })?.isDirectory() === false && readJsonFile(path),
  );
  if (data) return { secret: data.secret, former: data.former };
  throw usage(`${path} ${existsSync(path) ? "is not a backup's secret file" : 'does not exist'}.`);
}

/**
 * Writes a backup's secret file. Backups of one system may share the file. A file that holds another secret is never
 * overwritten, since it may be that secret's only copy.
 */
export function writeSecretFile(path: string, { secret, former }: Secrets): void {
  if (existsSync(path)) {
    const there = readSecretFile(path);
    const [own, held] = [new Set([secret, ...(former ?? [])]), new Set([there.secret, ...(there.former ?? [])])];
    if (there.secret === secret && own.isSubsetOf(held)) return;
    if (!held.isSubsetOf(own)) throw usage(`${path} holds another secret. Give a new name.`);
  }
  const draft = `${path}.${process.pid}.part`;
  removeAtExit(draft);
  try {
    writeFileSync(draft, `${JSON.stringify({ version: 1, secret, former })}\n`, {
      flag: 'wx',
      mode: 0o600,
      flush: true,
    });
    renameSync(draft, path);
  } catch (cause) {
    throw new OpsError(`${path} cannot be written (${messageOf(cause)}).`, { code: 'file_unwritable', cause });
  }
}
