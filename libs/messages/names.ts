import type { Topic } from './topics.ts';

/** Where a topic lives in NATS. The version lets a later wire format run beside this one. */
export const subjectOf = (topic: Topic | `dead.${Topic | '*'}`): string => `opsgate.v1.${topic}`;
export const streamOf = (topic: Topic | 'dead'): string => `opsgate-v1-${topic}`;
export const CONSUMER = 'workers';
export const inboxOf = (identity: string): string => `_INBOX.opsgate-${identity}`;

/** Where its large payloads wait in Redis. */
export const parcelOf = (topic: Topic, id: string): string => `parcel:${topic}:${id}`;

/** Begins every Redis key and channel. A later layout can live beside this one while it is migrated. */
export const KEY_PREFIX = 'opsgate:1:';
