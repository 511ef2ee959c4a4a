export { connectRedis, isWritable, reachRedis } from './connect.ts';
export { resealHash } from './reseal.ts';
export { tlsFor } from './tls.ts';
