export { environmentFor } from './environment.ts';
export { isWalled, signedIn, userOf } from './identities.ts';
export type { Identity } from './identities.ts';
export { keyringIn } from './key-variables.ts';
export { apiPrefixOf, natsUsers } from './nats-users.ts';
export { redisUsers } from './redis-users.ts';
export { SERVICES, WALLS } from './walls.ts';
export type { Purpose, ServiceName } from './walls.ts';
