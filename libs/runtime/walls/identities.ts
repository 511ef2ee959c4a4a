import { deriveKey } from '#libs/base';
import type { ServiceName } from './walls.ts';

/** The set-up identity creates the queues and makes backups. No service is given it. */
export type Identity = ServiceName | 'setup';

export const userOf = (identity: Identity): string => `opsgate-${identity}`;

export const passwordOf = (server: 'nats' | 'redis', identity: Identity, secret: string): string =>
  deriveKey(secret, `${server}:${identity}`).toString('hex');

export const userIn = (url: string): string | undefined => URL.parse(url.split(',')[0] ?? '')?.username;

/** An address names the set-up user to say that its server has opsgate's users. */
export const isWalled = (url: string): boolean => userIn(url) === userOf('setup');

/** A walled server's address, or several with commas, with this identity's credentials. Any other stays as it is. */
export function signedIn(url: string, identity: Identity, secret: string): string {
  if (!isWalled(url)) return url;
  const addresses = url.split(',').map((each) => {
    const address = new URL(each);
    address.username = userOf(identity);
    address.password = passwordOf(address.protocol.startsWith('redis') ? 'redis' : 'nats', identity, secret);
    return address.href;
  });
  return addresses.join();
}
