export { connectRedis, reachRedis } from './connect.ts';
export { resealHash } from './reseal.ts';
