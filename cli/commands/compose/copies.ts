import { readFileSync, realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { unescape } from 'node:querystring';
import { messageOf, OpsError } from '#libs/base';
import { POLICY_FILE, type Environment } from '#libs/config';
import { filesIn, teamFilesIn, type Files } from '../../launcher/file-copies.ts';
import { MOUNT, type Container } from './folder.ts';

const FILE_VARIABLE = /^(NATS_CREDS|(NATS|REDIS)_TLS_(CERT|KEY)|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/;
const DATABASE_VARIABLE = /^(SQL_URL|AUDIT_DATABASE_URL)/;
/** A parameter of a database's address that names a file, as PostgreSQL or MySQL spells it. */
const FILE_PARAMETER = /(?<=[?&](ssl[-_]?(?:rootcert|ca|cert|key))=)[^&#]+/gi;
/**
 * Builds a container with a copy of each file and folder that its variables name, and points the variables at the
 * copies. The container's user may be unable to read the originals, and they may lie beside files that it must not see.
 */
export function withCopies(env: Environment): Container {
  const container: Container = { env: { ...env }, files: {} };

  /** Copies the files that a variable names, and returns the copy's path. Returns undefined if it names no file. */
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
      : (copy(variable, value, () => filesToCopy(variable, value)) ?? value);
  }
  return container;
}

const fileAs = (name: string, path: string): [string, Files] => [name, { [name]: readFileSync(path) }];

function filesToCopy(variable: string, path: string): [string, Files] | undefined {
  const name = variable === 'OPSGATE_CONFIG' ? POLICY_FILE : variable.toLowerCase();
  if (variable === 'OPSGATE_CONFIG' || FILE_VARIABLE.test(variable)) return fileAs(name, path);
  if (variable === 'OPSGATE_TEAM_DIR') return [name, teamFilesIn(path, `${name}/`)];
  if (variable.startsWith('RUNBOOKS_DIR')) return [name, filesIn(path, `${name}/`, runbookFilter(realpathSync(path)))];
  return undefined;
}

/**
 * Accepts only Markdown files inside `root`. The runbook source refuses symbolic links that lead outside, but it could
 * not tell that a copy came from such a link.
 */
function runbookFilter(root: string): (file: string) => boolean {
  const isMarkdown = (file: string): boolean => /\.(md|mdx|markdown)$/i.test(file);
  return (file) => isMarkdown(file) && isMarkdown(realpathSync(file)) && realpathSync(file).startsWith(root + sep);
}
