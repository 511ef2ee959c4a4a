import { existsSync, mkdtempSync, readdirSync, statSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '#libs/base';
import { prepareRedis } from '#libs/runtime';
import { fault, ok, unproven, type Findings } from '#libs/sources/kit';
import { removeAtExit } from '../../deploy/backup/contents.ts';

const FILES = 'appendonlydir';
const MAX_COPY_MB = 200;

/** Whether a stopped server would start again. It is tried on a copy, because a start may change the files. */
export async function* checkRedisFiles(directory: string): Findings {
  const files = join(directory, FILES);
  if (!existsSync(files)) return;
  const bytes = readdirSync(files).reduce((sum, name) => sum + statSync(join(files, name)).size, 0);
  if (bytes > MAX_COPY_MB * 1_000_000)
    return yield unproven(`Its files are over ${MAX_COPY_MB} MB, and were not tried.`);

  const copy = mkdtempSync(join(tmpdir(), 'opsgate-doctor-'));
  removeAtExit(copy);
  await cp(files, join(copy, FILES), { recursive: true });
  try {
    (await (await prepareRedis(copy)).start()).kill('SIGKILL');
    yield ok(`It starts on the data in ${directory}.`);
  } catch (error) {
    yield fault(`On the data in ${directory}, ${messageOf(error)}`, 'Mend the files as it says, or restore a backup.');
  }
}
