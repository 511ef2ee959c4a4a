import { existsSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import type { Environment } from '#libs/config';

/** Set for a process that the launcher has already given all that it may see. */
export const isLaunched = (env: Environment): boolean => env.OPSGATE_KEY_BUS !== undefined;

/** The real environment wins over `.env`. A blank variable is an unset one. */
export function loadEnvironment(): Environment {
  const saved = !isLaunched(process.env) && existsSync('.env');
  const file = saved ? parseEnv(new TextDecoder().decode(readFileSync('.env')).replaceAll('\r', '\n')) : {};
  const entries = Object.entries({ ...file, ...process.env }).map(([name, value]) => [name.trim(), value?.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value)) as Environment;
}
