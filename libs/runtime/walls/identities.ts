// How each service signs in to NATS and Redis, and how it is handed its keys. The passwords and keys are all derived
// from `OPSGATE_SECRET`.
import { deriveKey, OpsError, type Keyring } from '#libs/base';
import type { Environment } from '#libs/config';
import type { ServiceName, KeyPurpose } from './walls.ts';

/** The set-up identity creates the queues and makes backups. No service is given it. */
export type Identity = ServiceName | 'setup';

export const serverUser = (identity: Identity): string => `opsgate-${identity}`;

export const derivePassword = (server: 'nats' | 'redis', identity: Identity, secret: string): string =>
  deriveKey(secret, `${server}:${identity}`).toString('hex');

export const userIn = (url: string): string | undefined => URL.parse(url.split(',')[0] ?? '')?.username;

/** Whether a server has a user for each service. An admin says so by naming the set-up user in its address. */
export const isWalled = (url: string): boolean => userIn(url) === serverUser('setup');

/**
 * Puts an identity's credentials into a server's address, or into several addresses separated by commas. The address is
 * returned unchanged unless the server has a user for each service (see `isWalled`).
 */
export function withCredentials(url: string, identity: Identity, secret: string): string {
  if (!isWalled(url)) return url;
  const addresses = url.split(',').map((each) => {
    const address = new URL(each);
    address.username = serverUser(identity);
    address.password = derivePassword(address.protocol.startsWith('redis') ? 'redis' : 'nats', identity, secret);
    return address.href;
  });
  return addresses.join();
}

const keyVariable = (purpose: KeyPurpose): string => `OPSGATE_KEY_${purpose.toUpperCase()}`;

/** The environment variables in which the launcher hands a keyring to a service. */
export function keyVariables(purpose: KeyPurpose, [current, ...former]: Keyring): [string, string][] {
  const variables: [string, string][] = [[keyVariable(purpose), current.toString('hex')]];
  if (former.length > 0)
    variables.push([`${keyVariable(purpose)}_FORMER`, former.map((key) => key.toString('hex')).join()]);
  return variables;
}

export function readKeyring(env: Environment, purpose: KeyPurpose): Keyring {
  const current = env[keyVariable(purpose)];
  if (!current) throw new OpsError(`${keyVariable(purpose)} is missing.`, { code: 'settings_invalid' });
  const former = env[`${keyVariable(purpose)}_FORMER`]?.split(',') ?? [];
  return [Buffer.from(current, 'hex'), ...former.map((key) => Buffer.from(key, 'hex'))];
}
