// Services read copies of the policy and the team's files. `up` and `compose` make the copies with these functions.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { POLICY_FILE, type Environment } from '#libs/config';
import { dataDirectory } from '../data-directory/files.ts';

/** Contents by path. A path that ends in a slash is a folder, which may be empty. */
export type Files = Record<string, string | Buffer>;

const MAX_FOLDER_MB = 200;

const DEFAULTS = { OPSGATE_CONFIG: POLICY_FILE, OPSGATE_TEAM_DIR: 'team' };

/**
 * Variables for the policy file and the team's folder, if they exist at their default paths in the working directory.
 */
export const defaultPaths = (): Environment =>
  Object.fromEntries(Object.entries(DEFAULTS).filter(([, path]) => existsSync(path)));

/**
 * Copies the policy and the team's files, and returns the variables that name the copies. A service that restarts then
 * runs under the same rules as the others, even if the originals were edited meanwhile.
 */
export function snapshotPolicy(env: Environment): Environment {
  const { OPSGATE_CONFIG: policy, OPSGATE_TEAM_DIR: team } = { ...defaultPaths(), ...env };
  const folder = join(dataDirectory(env), 'started-with');
  // An empty policy and an empty folder stand in for missing ones, so that a file created later is not read either.
  mirror(folder, {
    [POLICY_FILE]: policy ? readFileSync(policy) : '{}\n',
    ...(team ? teamFilesIn(team, 'team/') : { 'team/': '' }),
  });
  return { OPSGATE_CONFIG: join(folder, POLICY_FILE), OPSGATE_TEAM_DIR: join(folder, 'team') };
}

export const teamFilesIn = (folder: string, prefix: string): Files =>
  filesIn(folder, prefix, (file) => /\.(md|ya?ml)$/i.test(file));

/** Reads the files below a folder, except hidden ones. Each file's key is `prefix` plus its path within the folder. */
export function filesIn(folder: string, prefix = '', accepts: (file: string) => boolean = () => true): Files {
  const files: Files = { [prefix || './']: '' };
  let bytes = 0;
  for (const path of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (/(^|\/)(\.|node_modules\/)/.test(path)) continue;
    const stats = statSync(join(folder, path), { throwIfNoEntry: false });
    if (!stats?.isFile() || !accepts(join(folder, path))) continue;
    if ((bytes += stats.size) > MAX_FOLDER_MB * 1_000_000) throw new Error(`it holds over ${MAX_FOLDER_MB} MB`);
    files[prefix + path] = readFileSync(join(folder, path));
  }
  return files;
}

/** Makes a folder hold exactly these files. It works in place, since a container keeps the folder that it mounted. */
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
    if (!path.endsWith('/')) writeIfChanged(join(root, path), content, 0o644);
  }
  for (const path of wanted) if (statSync(path).isDirectory()) chmodSync(path, 0o755);
}

export function writeIfChanged(path: string, content: string | Buffer, mode: number): boolean {
  const differs = !existsSync(path) || !readFileSync(path).equals(Buffer.from(content));
  if (differs) writeFileSync(path, content, { mode });
  chmodSync(path, mode);
  return differs;
}
