import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Environment } from '#libs/config';
import { messageOf, OpsError } from '#libs/errors';
import { MOUNT, type Container, type Files } from './folder.ts';

const MAX_FOLDER_MB = 200;

const FILE_VARIABLE = /^(NATS_CREDS|(NATS|REDIS)_TLS_(CERT|KEY)|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/;
const DEFAULTS = { OPSGATE_CONFIG: 'opsgate.yaml', OPSGATE_TEAM_DIR: 'team' };

/** Names the policy file and the team's folder where they exist unnamed, since a container starts somewhere else. */
export const defaultPaths = (): Environment =>
  Object.fromEntries(Object.entries(DEFAULTS).filter(([, path]) => existsSync(path)));

/**
 * A container with a copy of each file and folder that its variables name, and the variables pointing at the copies.
 * The originals may be closed to its user, and may lie beside files that it must not see.
 */
export function withCopies(env: Environment): Container {
  const container: Container = { env: { ...env }, files: {} };
  for (const [variable, path = ''] of Object.entries(env)) {
    try {
      const [name, files] = copyOf(variable, path) ?? [];
      if (name) container.env[variable] = `${MOUNT}/${name}`;
      Object.assign(container.files, files);
    } catch (cause) {
      throw new OpsError(`${path} cannot be copied (${messageOf(cause)}). Check ${variable}.`, {
        code: 'settings_invalid',
        cause,
      });
    }
  }
  return container;
}

function copyOf(variable: string, path: string): [string, Files] | undefined {
  const name = variable === 'OPSGATE_CONFIG' ? DEFAULTS.OPSGATE_CONFIG : variable.toLowerCase();
  if (variable === 'OPSGATE_CONFIG' || FILE_VARIABLE.test(variable)) return [name, { [name]: readFileSync(path) }];
  if (variable === 'OPSGATE_TEAM_DIR') return [name, filesIn(path, `${name}/`, (file) => /\.(md|ya?ml)$/i.test(file))];
  if (variable.startsWith('RUNBOOKS_DIR')) return [name, filesIn(path, `${name}/`, isPageOf(realpathSync(path)))];
  return undefined;
}

/** A copy would hide that a link leads out of the runbooks, which is why it is refused when read in place. */
function isPageOf(root: string): (file: string) => boolean {
  const isMarkdown = (file: string): boolean => /\.(md|mdx|markdown)$/i.test(file);
  return (file) => isMarkdown(file) && isMarkdown(realpathSync(file)) && realpathSync(file).startsWith(root + sep);
}

/** The files below a folder that are not hidden, each under `prefix` and its own path. */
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
