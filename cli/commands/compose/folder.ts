import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '#libs/config';
import { mirror, writeIfChanged, type Files } from '../../launcher/file-copies.ts';

/** As docker-compose.yml names them: where the files are written, and where a container sees its own. */
export const FOLDER = '.opsgate/compose';
export const MOUNT = '/etc/opsgate';

export interface Container {
  env: Environment;
  files: Files;
}

/** This one folder keeps other users out. What is inside must be open to the containers' users, whoever they are. */
export function openFolder(): void {
  mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
  chmodSync(FOLDER, 0o700);
  writeFileSync(join(FOLDER, '.gitignore'), '*\n');
}

/** False when nothing was different. */
export function writeContainer(name: string, { env, files }: Container): boolean {
  mirror(join(FOLDER, name), files);
  // Compose recreates a container whose variables have changed, but does not look into its mounts.
  const digest = createHash('sha256');
  for (const [path, content] of Object.entries(files)) digest.update(`${path}\0${content.length}\0`).update(content);
  const lines = Object.entries({ ...env, OPSGATE_FILES_DIGEST: digest.digest('hex') })
    .flatMap(([variable, value]) => (value ? `${variable}=${quoted(value)}\n` : []))
    .sort();
  return writeIfChanged(join(FOLDER, `${name}.env`), lines.join(''), 0o600);
}

/** Within double quotes Compose gives a meaning to these characters alone. */
const quoted = (value: string): string => `"${value.replace(/[\\"$]/g, '\\$&').replaceAll('\n', '\\n')}"`;
