import type { Topic } from './topics.ts';

/** Where a topic lives in NATS. The version lets a later wire format run beside this one. */
export const subjectName = (topic: Topic | `dead.${Topic | '*'}`): string => `opsgate.v1.${topic}`;
export const streamName = (topic: Topic | 'dead'): string => `opsgate-v1-${topic}`;
export const CONSUMER = 'workers';
export const inboxPrefix = (identity: string): string => `_INBOX.opsgate-${identity}`;

/** Where its large payloads wait in Redis. */
export const payloadKey = (topic: Topic, id: string): string => `parcel:${topic}:${id}`;

/** Begins every Redis key and channel. A later layout can live beside this one while it is migrated. */
export const KEY_PREFIX = 'opsgate:1:';
