import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { collectDefaultMetrics } from '@prometheus-io/client';
import type { FastifyInstance } from 'fastify';
import { messageOf, OpsError } from '#libs/base';
import { isWritable } from '../redis/connect.ts';
import type { Service } from './service.ts';

interface HealthReply {
  status: number;
  type: string;
  body: string;
}

type Checked = Pick<Service, 'bus' | 'redis'>;

const json = (status: number, value: object): HealthReply => ({
  status,
  type: 'application/json',
  body: JSON.stringify(value),
});

/**
 * `/healthz` says that the process answers. `/readyz` says that it can work: NATS and Redis are reachable, its queues
 * exist and store messages, and it is not stopping.
 */
const HEALTH_CHECKS: Record<string, (service: Checked) => Promise<HealthReply>> = {
  '/healthz': async () => json(200, { status: 'ok' }),
  async '/readyz'({ bus, redis }) {
    const nats = bus.isConnected();
    const queues = nats && (await bus.isConsuming()) && (await bus.isStoring());
    const parts = { nats, redis: await isWritable(redis), queues };
    return json(Object.values(parts).every(Boolean) ? 200 : 503, parts);
  },
};

/** Serves the health checks and the Prometheus metrics on a port of their own. */
export async function serveHealth(
  service: Checked & Pick<Service, 'metrics' | 'settings'>,
  port: number,
): Promise<Server> {
  const { registry } = service.metrics;
  const host = service.settings.OPSGATE_HOST;
  // The default collectors watch the whole process and cannot be stopped, so they start only when metrics are served.
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });

  async function answer(path = ''): Promise<HealthReply> {
    if (path === '/metrics') return { status: 200, type: registry.contentType, body: await registry.metrics() };
    return HEALTH_CHECKS[path]?.(service) ?? json(404, { error: 'Try /healthz, /readyz or /metrics.' });
  }

  const server = createServer((request, response) => {
    answer(URL.parse(request.url ?? '', 'http://host')?.pathname).then(
      ({ status, type, body }) => response.writeHead(status, { 'content-type': type }).end(body),
      () => response.writeHead(500).end(),
    );
  });
  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    throw cannotListen(`${host}:${port}`, 'OPSGATE_METRICS_PORT', cause);
  });
  return server;
}

/** Adds the health checks to a service's own API, and listens on the port that `variable` names. */
export async function listen(
  http: FastifyInstance,
  service: Checked & Pick<Service, 'settings'>,
  variable: 'OPSGATE_PORT' | 'OPSGATE_AUDIT_PORT',
): Promise<void> {
  for (const [path, check] of Object.entries(HEALTH_CHECKS)) {
    http.get(path, async (_, reply) => {
      const { status, type, body } = await check(service);
      return reply.code(status).type(type).send(body);
    });
  }
  const { OPSGATE_HOST: host, [variable]: port } = service.settings;
  await http.listen({ host, port }).catch((cause: unknown) => {
    throw cannotListen(`${host}:${port}`, variable, cause);
  });
}

function cannotListen(address: string, variable: string, cause: unknown): OpsError {
  return new OpsError(`Cannot listen on ${address} (${messageOf(cause)}). Check OPSGATE_HOST and ${variable}.`, {
    code: 'port_unavailable',
    cause,
  });
}
