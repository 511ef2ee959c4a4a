import { deriveKey, shipped } from '#libs/base';
import { natsUsers, redisUsers, withCredentials, serverUser } from '#libs/runtime';
import { filesIn } from '../../launcher/file-copies.ts';
import type { Container } from './folder.ts';
import { AUDIT_URL } from './services.ts';

export interface Passwords {
  postgres: string;
  /** The password of the audit service's role in PostgreSQL. */
  audit: string;
  grafana: string;
}

const REDIS_URL = `redis://${serverUser('setup')}@redis:6379`;

/** The addresses at which the services reach the servers that Compose starts. */
export const bundledUrls = ({ audit }: Passwords): Record<string, string> => ({
  NATS_URL: `nats://${serverUser('setup')}@nats:4222`,
  REDIS_URL,
  AUDIT_DATABASE_URL: `postgres://opsgate:${audit}@postgres:5432/opsgate`,
});

const text = (...lines: string[]): string => `${lines.join('\n')}\n`;

/** The containers of third-party images. */
export function serverContainers(secret: string, passwords: Passwords): Record<string, Container> {
  return {
    nats: {
      env: {},
      files: {
        'nats.conf': text(
          'listen: "0.0.0.0:4222"',
          // The monitoring port, for the health check. It needs no password, so no other container may reach it.
          'http: "127.0.0.1:8222"',
          'jetstream { store_dir: "/data", sync_interval: always }',
          natsUsers(secret),
        ),
      },
    },
    redis: {
      // The health check signs in with this password.
      env: { REDISCLI_AUTH: new URL(withCredentials(REDIS_URL, 'setup', secret)).password },
      files: {
        'redis.conf': text(
          'bind 0.0.0.0',
          'port 6379',
          'dir /data',
          'appendonly yes',
          'appendfsync always',
          'maxmemory-policy noeviction',
          'save ""',
          redisUsers(secret),
        ),
      },
    },
    postgres: {
      env: { POSTGRES_PASSWORD: passwords.postgres },
      // opsgate gets its own role, because the image's user is a superuser, which can run programs on the server.
      files: {
        'opsgate.sql': text(
          `CREATE ROLE opsgate LOGIN PASSWORD '${passwords.audit}';`,
          'CREATE DATABASE opsgate OWNER opsgate;',
        ),
      },
    },
    prometheus: { env: {}, files: filesIn(shipped('deploy/prometheus')) },
    grafana: {
      env: {
        GF_SECURITY_ADMIN_PASSWORD: passwords.grafana,
        OPSGATE_AUDIT_URL: AUDIT_URL,
        // This key can only read the audit log, and it works before any API key can be made.
        OPSGATE_API_KEY: deriveKey(secret, 'audit').toString('hex'),
        OPSGATE_PROMETHEUS_URL: 'http://prometheus:9090',
      },
      files: filesIn(shipped('deploy/grafana')),
    },
  };
}
