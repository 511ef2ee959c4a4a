import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '#libs/config';

/** As docker-compose.yml names them: where the files are written, and where a container sees its own. */
export const FOLDER = '.opsgate/compose';
export const MOUNT = '/etc/opsgate';

/** Contents by path. A path that ends in a slash is a folder, which may be empty. */
export type Files = Record<string, string | Buffer>;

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
  return put(join(FOLDER, `${name}.env`), lines.join(''), 0o600);
}

/** Within double quotes Compose gives a meaning to these characters alone. */
const quoted = (value: string): string => `"${value.replace(/[\\"$]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** In place, because a running container goes on seeing the folder that it mounted, even when that is removed. */
export function mirror(root: string, files: Files): void {
  const wanted = new Set([root]);
  for (const path of Object.keys(files)) {
    for (let each = join(root, path).replace(/\/$/, ''); !wanted.has(each); each = dirname(each)) wanted.add(each);
  }
  mkdirSync(root, { recursive: true });
  for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
    if (!wanted.has(join(root, path))) rmSync(join(root, path), { recursive: true, force: true });
  }
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(join(root, path.replace(/[^/]*$/, '')), { recursive: true });
    if (!path.endsWith('/')) put(join(root, path), content, 0o644);
  }
  for (const path of wanted) if (statSync(path).isDirectory()) chmodSync(path, 0o755);
}

function put(path: string, content: string | Buffer, mode: number): boolean {
  const differs = !existsSync(path) || !readFileSync(path).equals(Buffer.from(content));
  if (differs) writeFileSync(path, content, { mode });
  chmodSync(path, mode);
  return differs;
}
