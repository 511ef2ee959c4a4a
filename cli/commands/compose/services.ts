import type { Config, Environment } from '#libs/config';
import { SERVICES, withCredentials, type ServiceName } from '#libs/runtime';
import { defaultPaths } from '../../launcher/file-copies.ts';
import { environmentFor } from '../../launcher/service-environment.ts';
import { withCopies } from './copies.ts';
import type { Container } from './folder.ts';

export const AUDIT_URL = 'http://audit:8471';

/** These settings are the same in every container. On the host, the same variables say where ports are published. */
export const CONTAINER_SETTINGS = {
  OPSGATE_HOST: '0.0.0.0',
  OPSGATE_PORT: '8470',
  OPSGATE_AUDIT_PORT: '8471',
  OPSGATE_METRICS_PORT: '9464',
  OPSGATE_AUDIT_URL: AUDIT_URL,
  OPSGATE_DATA_DIR: '/var/lib/opsgate',
};

type Name = ServiceName | 'provision' | 'operator';

/** The containers of opsgate's own image. */
export function opsgateContainers(given: Environment, secret: string, policy: Config): Record<Name, Container> {
  const env: Environment = { ...defaultPaths(), ...given, ...CONTAINER_SETTINGS, ...proxyExceptions(given) };
  const services = Object.fromEntries(
    SERVICES.map((name) => [name, withCopies(environmentFor(name, env, secret, policy))]),
  ) as Record<ServiceName, Container>;
  const toReachNats = Object.entries(env).filter(([name]) => /^(NATS_\w+|NODE_EXTRA_CA_CERTS)$/.test(name));

  return {
    ...services,
    provision: withCopies({
      ...Object.fromEntries(toReachNats),
      NATS_URL: env.NATS_URL && withCredentials(env.NATS_URL, 'setup', secret),
    }),
    operator: withCopies({
      ...env,
      OPSGATE_SECRET: secret,
      OPSGATE_URL: `http://ingest:${CONTAINER_SETTINGS.OPSGATE_PORT}`,
    }),
  };
}

/** Containers must reach each other and their health checks directly, since a proxy does not know those hosts. */
function proxyExceptions(env: Environment): Environment {
  if (!Object.keys(env).some((name) => /^https?_proxy$/i.test(name))) return {};
  const hosts = [env.no_proxy ?? env.NO_PROXY ?? [], 'ingest', 'audit', '127.0.0.1'].flat().join();
  return { NO_PROXY: hosts, no_proxy: hosts };
}
