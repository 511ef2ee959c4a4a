import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { messageOf, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { MOUNT, type Container, type Files } from './folder.ts';

const MAX_FOLDER_MB = 200;

const FILE_VARIABLE = /^(NATS_CREDS|(NATS|REDIS)_TLS_(CERT|KEY)|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/;
const DATABASE_VARIABLE = /^(SQL_URL|AUDIT_DATABASE_URL)/;
/** A parameter of a database's address that names a file, as PostgreSQL or MySQL spells it. */
const FILE_PARAMETER = /(?<=[?&](ssl[-_]?(?:rootcert|ca|cert|key))=)[^&#]+/gi;
const DEFAULTS = { OPSGATE_CONFIG: 'opsgate.yaml', OPSGATE_TEAM_DIR: 'team' };

/** Names the policy file and the team's folder where they exist unnamed, since a container starts somewhere else. */
export const defaultPaths = (): Environment =>
  Object.fromEntries(Object.entries(DEFAULTS).filter(([, path]) => existsSync(path)));

/**
 * A container with a copy of each file and folder that its variables and addresses name, and the variables pointing at the copies.
 * The originals may be closed to its user, and may lie beside files that it must not see.
 */
export function withCopies(env: Environment): Container {
  const container: Container = { env: { ...env }, files: {} };

  /** Gives the path of the copy, if the variable calls for one. */
  function copy(variable: string, path: string, read: () => [string, Files] | undefined): string | undefined {
    try {
      const [name, files] = read() ?? [];
      Object.assign(container.files, files);
      return name && `${MOUNT}/${name}`;
    } catch (cause) {
      throw new OpsError(`${path} cannot be copied (${messageOf(cause)}). Check ${variable}.`, {
        code: 'settings_invalid',
        cause,
      });
    }
  }

  function withParameters(variable: string, address: string): string {
    return address.replace(FILE_PARAMETER, (written, parameter: string) => {
      const [name, path] = [`${variable}_${parameter}`.toLowerCase(), unescape(written.replaceAll('+', ' '))];
      return copy(variable, path, () => fileAs(name, path)) ?? written;
    });
  }

  for (const [variable, value] of Object.entries(env)) {
    if (!value) continue;
    container.env[variable] = DATABASE_VARIABLE.test(variable)
      ? withParameters(variable, value)
      : (copy(variable, value, () => copyOf(variable, value)) ?? value);
  }
  return container;
}

const fileAs = (name: string, path: string): [string, Files] => [name, { [name]: readFileSync(path) }];

export const teamFilesIn = (folder: string, prefix: string): Files =>
  filesIn(folder, prefix, (file) => /\.(md|ya?ml)$/i.test(file));

function copyOf(variable: string, path: string): [string, Files] | undefined {
  const name = variable === 'OPSGATE_CONFIG' ? DEFAULTS.OPSGATE_CONFIG : variable.toLowerCase();
  if (variable === 'OPSGATE_CONFIG' || FILE_VARIABLE.test(variable)) return fileAs(name, path);
  if (variable === 'OPSGATE_TEAM_DIR') return [name, teamFilesIn(path, `${name}/`)];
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
