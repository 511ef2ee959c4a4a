import { existsSync } from 'node:fs';
import { readText } from '#libs/base';
import type { Environment } from '#libs/config';
import { variablesIn } from './env-lines.ts';

export const ENV_FILE = '.env';

/** Set for a process that the launcher has already given all that it may see. */
export const isLaunched = (env: Environment): boolean => env.OPSGATE_KEY_BUS !== undefined;

export const readEnvFile = (): string => (existsSync(ENV_FILE) ? readText(ENV_FILE) : '');

/** The real environment wins over `.env`. A blank variable is an unset one. */
export function loadEnvironment(): Environment {
  const file = isLaunched(process.env) ? {} : variablesIn(readEnvFile());
  const entries = Object.entries({ ...file, ...process.env }).map(([name, value]) => [name.trim(), value?.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value)) as Environment;
}
