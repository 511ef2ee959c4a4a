// Writes each container's env file and mounted folder.
import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '#libs/config';
import { mirror, writeIfChanged, type Files } from '../../launcher/file-copies.ts';

/** The folder that the files are written to, and where a container sees its files. docker-compose.yml names both. */
export const COMPOSE_FOLDER = '.opsgate/compose';
export const MOUNT = '/etc/opsgate';

export interface Container {
  env: Environment;
  files: Files;
}

/** Only this outer folder is closed to other users. The files inside must be readable by each container's user. */
export function openFolder(): void {
  mkdirSync(COMPOSE_FOLDER, { recursive: true, mode: 0o700 });
  chmodSync(COMPOSE_FOLDER, 0o700);
  writeFileSync(join(COMPOSE_FOLDER, '.gitignore'), '*\n');
}

/** Writes one container's env file and mounted folder. Returns false when nothing changed. */
export function writeContainer(name: string, { env, files }: Container): boolean {
  mirror(join(COMPOSE_FOLDER, name), files);
  // Compose recreates a container when its variables change, but not when its mounted files do. So a digest of the
  // files is added as a variable.
  const digest = createHash('sha256');
  for (const [path, content] of Object.entries(files)) digest.update(`${path}\0${content.length}\0`).update(content);
  const lines = Object.entries({ ...env, OPSGATE_FILES_DIGEST: digest.digest('hex') })
    .flatMap(([variable, value]) => (value ? `${variable}=${quoted(value)}\n` : []))
    .sort();
  return writeIfChanged(join(COMPOSE_FOLDER, `${name}.env`), lines.join(''), 0o600);
}

/** Inside double quotes, only these characters are special to Compose. */
const quoted = (value: string): string => `"${value.replace(/[\\"$]/g, '\\$&').replaceAll('\n', '\\n')}"`;
