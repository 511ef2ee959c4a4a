// What every service runs on: the NATS bus, Redis, durable timers, the audit trail, metrics, health checks, and the
// walls that limit what each service may reach. It knows no source and no particular service.
export {
  createAuditClient,
  type AuditClient,
  type AuditEntry,
  type AuditSeries,
  type EntryQuery,
  type Period,
} from './audit/client.ts';
export { createEventBatcher } from './audit/event-batcher.ts';
export { AuditPolicy } from './audit/policy.ts';
export { USAGE } from './audit/queries.ts';
export { scrub } from './audit/scrub.ts';
export type { AuditSubject, AuditTrail } from './audit/trail.ts';
export { openBus, type Bus } from './bus/bus.ts';
export { openDeadLetters, type DeadLetters } from './bus/dead-letters.ts';
export type { Worker } from './bus/delivery.ts';
export { connectNats } from './bus/dial.ts';
export { keepProvisioned, MAX_WAITING, provision } from './bus/queues.ts';
export { canSync, storageFault, syncsEveryMessage } from './bus/server.ts';
export { waitingIn } from './bus/stored.ts';
export { listen, serveHealth } from './health.ts';
export { versionOf, type LocalServer } from './local-servers/launch.ts';
export { watchNats } from './local-servers/nats-watch.ts';
export { prepareNats } from './local-servers/nats.ts';
export { hasRedisRunWith, prepareRedis } from './local-servers/redis.ts';
export { freeBytesIn, LEAST_FREE_BYTES } from './local-servers/room.ts';
export { createDispatcher, installProxy } from './proxy/dispatcher.ts';
export { proxyFor, readProxySettings, type ProxySettings } from './proxy/settings.ts';
export { connectRedis, reachRedis } from './redis/connect.ts';
export { resealHash } from './redis/reseal.ts';
export { tlsFor } from './redis/tls.ts';
export { openService, type Running, type Service } from './service.ts';
export { openTimers, type Timers } from './timers.ts';
export { TIMINGS, type Timings } from './timings.ts';
export { isWalled, signedIn, userOf, type Identity } from './walls/identities.ts';
export { keyringIn, keyVariables } from './walls/key-variables.ts';
export { apiPrefixFor, natsUsers } from './walls/nats-users.ts';
export { redisUsers } from './walls/redis-users.ts';
export { SERVICES, WALLS, type Purpose, type ServiceName } from './walls/walls.ts';
