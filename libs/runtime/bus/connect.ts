import { readFileSync } from 'node:fs';
import { connect, credsAuthenticator, type NatsConnection } from '@nats-io/transport-node';
import { messageOf, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { inboxPrefix } from '#libs/messages';

/** Connects to NATS, and keeps reconnecting for ever. Replies arrive in an inbox that only this identity may read. */
export async function connectNats(env: Environment, identity: string): Promise<NatsConnection> {
  const { NATS_URL: url, NATS_CREDS: creds, NATS_TLS_CERT: certFile, NATS_TLS_KEY: keyFile } = env;
  if (!url) throw new OpsError('Set NATS_URL.', { code: 'settings_invalid' });
  const addresses = url.split(',').map((address) => new URL(address));
  const servers = addresses.map(({ host }) => host);
  const [user, pass] = [addresses[0]?.username, addresses[0]?.password].map((part = '') => decodeURIComponent(part));
  try {
    return await connect({
      servers,
      name: `opsgate-${identity}`,
      inboxPrefix: inboxPrefix(identity),
      ...(pass ? { user, pass } : { token: user || undefined }),
      ...(creds && { authenticator: credsAuthenticator(readFileSync(creds)) }),
      ...((certFile ?? addresses.some(({ protocol }) => protocol === 'tls:')) && { tls: { certFile, keyFile } }),
      maxReconnectAttempts: -1,
      reconnectTimeWait: 250,
      // A server that restarts may refuse a sign-in for a moment, which must not end the reconnecting.
      ignoreAuthErrorAbort: true,
      pingInterval: 10_000,
      noAsyncTraces: true,
    });
  } catch (cause) {
    throw new OpsError(`NATS at ${servers.join(', ')} cannot be reached (${messageOf(cause)}). Check NATS_URL.`, {
      code: 'nats_unreachable',
      cause,
    });
  }
}
