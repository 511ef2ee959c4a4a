export { versionOf } from './launch.ts';
export type { LocalServer } from './launch.ts';
export { prepareNats } from './nats.ts';
export { watchNats } from './nats-watch.ts';
export { hasRedisRunWith, prepareRedis } from './redis.ts';
export { freeBytesIn, LEAST_FREE_BYTES } from './room.ts';
