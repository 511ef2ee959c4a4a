// What every service runs on: the NATS bus, Redis, durable timers, the audit trail, metrics, health checks, and the
// walls that limit what each service may reach. It knows no source and no particular service.
export {
  AuditPolicy,
  createAuditClient,
  USAGE_QUERIES,
  type AuditClient,
  type AuditEntry,
  type AuditSeries,
  type EntryQuery,
  type AuditPeriod,
} from './audit/client.ts';
export { createEventBatcher } from './audit/event-batcher.ts';
export { scrubAuditDetail } from './audit/scrub.ts';
export type { AuditSubject, AuditTrail } from './audit/trail.ts';
export { openBus, type Bus } from './bus/bus.ts';
export { connectNats } from './bus/connect.ts';
export { openDeadLetters, type DeadLetters } from './bus/dead-letters.ts';
export type { Worker } from './bus/delivery.ts';
export { keepProvisioned, MAX_WAITING, provision } from './bus/queues.ts';
export { canSync, storageFault, syncsEveryMessage } from './bus/server-checks.ts';
export { waitingMessages } from './bus/stored-messages.ts';
export { freeBytesIn, LEAST_FREE_BYTES, programVersion, type LocalServer } from './local-servers/launch.ts';
export { watchNats } from './local-servers/nats-watch.ts';
export { prepareNats } from './local-servers/nats.ts';
export { hasRedisRunWith, prepareRedis } from './local-servers/redis.ts';
export { createDispatcher, installProxy, proxyFor, readProxySettings, type ProxySettings } from './proxy.ts';
export { connectRedis, reachRedis, tlsFor } from './redis/connect.ts';
export { resealHash } from './redis/reseal.ts';
export { listen, serveHealth } from './service/health.ts';
export { openService, type Running, type Service } from './service/service.ts';
export { openTimers, type Timers } from './timers.ts';
export { TIMINGS, type Timings } from './timings.ts';
export { isWalled, readKeyring, keyVariables, withCredentials, serverUser, type Identity } from './walls/identities.ts';
export { apiPrefixFor, natsUsers } from './walls/nats-users.ts';
export { redisUsers } from './walls/redis-users.ts';
export { SERVICES, WALLS, type KeyPurpose, type ServiceName } from './walls/walls.ts';
