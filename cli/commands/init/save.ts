import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, OpsError, readText, shipped } from '#libs/base';
import { Policy, POLICY_FILE, readPolicy, type Config, type Environment } from '#libs/config';
import { catalogs } from '#libs/sources';
import { ENV_FILE, loadEnvironment, readEnvFile, variablesIn } from '../../environment/env-file.ts';
import { requireCompatible, type Choices, type Variables } from './answers.ts';
import { withVariables } from './env-text.ts';
import { SCHEMA_FILE, withChoices } from './policy-text.ts';

const OWNER_ONLY = 0o600;

export interface Saved {
  variables: Environment;
  config: Config;
  policyFile: string;
}

/** Reads `.env` and the policy file. Throws when a file has a fault, since nothing could be added to it safely. */
export function readSaved(): Saved {
  const policyFile = loadEnvironment().OPSGATE_CONFIG ?? POLICY_FILE;
  const isNew = policyFile !== POLICY_FILE && !existsSync(policyFile);
  const config = isNew ? Policy.parse({}) : readPolicy(policyFile === POLICY_FILE ? undefined : policyFile, catalogs);
  return { variables: variablesIn(readEnvFile()), config, policyFile };
}

/**
 * Saves the variables and choices, but only if all are valid. Returns lines that say what changed, without any value.
 */
export function save(variables: Variables, choices: Choices): string[] {
  const { variables: before, config, policyFile } = readSaved();
  requireCompatible(variables, before);
  const env = withVariables(readEnvFile(), variables);
  const hasPolicy = existsSync(policyFile);
  const policy = withChoices(hasPolicy ? readText(policyFile) : '', config, choices);

  const changed = Object.entries(variables).flatMap(([name, value]) =>
    (before[name] ?? '') === value ? [] : `${before[name] ? 'replaced' : 'set'} ${name}`,
  );
  if (env !== '') replaceFile(ENV_FILE, env, OWNER_ONLY);
  const isPolicyChanged = replaceFile(policyFile, policy);
  // The schema is copied beside the policy file, so that any editor finds it wherever opsgate is installed.
  if (policy.includes(`=./${SCHEMA_FILE}`))
    replaceFile(join(dirname(policyFile), SCHEMA_FILE), readFileSync(shipped(SCHEMA_FILE), 'utf8'));
  return [
    ...(changed.length > 0 ? [`${ENV_FILE}: ${changed.join(', ')}.`] : []),
    ...(isPolicyChanged ? [`${policyFile}: ${hasPolicy ? 'updated' : 'created'}.`] : []),
  ];
}

/** Replaces a file atomically, following links and keeping its line ends. Returns false if the content was the same. */
function replaceFile(path: string, text: string, mode?: number): boolean {
  try {
    const old = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
    const content = old?.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
    const target = old === undefined ? path : realpathSync(path);
    if (content !== old) {
      const draft = `${target}.${process.pid}.tmp`;
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(draft, content, {
        flag: 'wx',
        flush: true,
        mode: mode ?? (old === undefined ? undefined : statSync(target).mode),
      });
      renameSync(draft, target);
    }
    if (mode !== undefined) chmodSync(target, mode);
    return content !== old;
  } catch (cause) {
    throw new OpsError(`${path} cannot be written (${messageOf(cause)}).`, { code: 'file_unwritable', cause });
  }
}
