import { isIP } from 'node:net';
import type { RedisOptions } from 'ioredis';

/** ioredis sends no server name by itself, and an endpoint that routes by name drops a handshake without one. */
export function tlsFor(url: string, clientCertificate?: { cert: Buffer; key: Buffer }): Pick<RedisOptions, 'tls'> {
  const { protocol, hostname } = new URL(url);
  if (protocol !== 'rediss:' && !clientCertificate) return {};
  const isAddress = isIP(hostname.replace(/^\[|\]$/g, '')) !== 0;
  return { tls: { ...clientCertificate, ...(!isAddress && { servername: hostname.replace(/\.$/, '') }) } };
}
