import { OpsError, type Keyring } from '#libs/base';
import type { Environment } from '#libs/config';
import type { Purpose } from './walls.ts';

const nameOf = (purpose: Purpose): string => `OPSGATE_KEY_${purpose.toUpperCase()}`;

/** How the launcher hands a keyring to a service. */
export function keyVariables(purpose: Purpose, [current, ...former]: Keyring): [string, string][] {
  const variables: [string, string][] = [[nameOf(purpose), current.toString('hex')]];
  if (former.length > 0) variables.push([`${nameOf(purpose)}_FORMER`, former.map((key) => key.toString('hex')).join()]);
  return variables;
}

export function keyringIn(env: Environment, purpose: Purpose): Keyring {
  const current = env[nameOf(purpose)];
  if (!current) throw new OpsError(`${nameOf(purpose)} is missing.`, { code: 'settings_invalid' });
  const former = env[`${nameOf(purpose)}_FORMER`]?.split(',') ?? [];
  return [Buffer.from(current, 'hex'), ...former.map((key) => Buffer.from(key, 'hex'))];
}
