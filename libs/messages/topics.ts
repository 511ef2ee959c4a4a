import { z } from 'zod';
import { AuditEvent } from './audit-event.ts';
import { Applied, Decision, Proposal } from './change.ts';
import { Classified } from './classified.ts';
import { Reply } from './reply.ts';
import { Received } from './request.ts';

/** Every queue between services and what it carries. Work that waits for a model has queues of its own. */
export const topics = {
  /** ingest to classifier. */
  received: Received,
  /** classifier to itself: the rules could not tell. */
  unsure: Classified,
  /** classifier to query: a recipe answers it. */
  recipes: Classified,
  /** classifier to query: a model's or a caller's program. */
  programs: Classified,
  /** query, or ingest for an undo, to approval. */
  proposed: Proposal,
  /** ingest to approval. */
  decided: Decision,
  /** approval to query. */
  applied: Applied,
  /** Any service to ingest. */
  replies: Reply,
  /** ingest to itself: Slack is to show a request's latest reply. However slow Slack is, nothing else waits. */
  postings: z.object({ requestId: z.string() }),
  /** Any service to ingest: news for the whole team, such as a budget warning. */
  announcements: z.object({ id: z.string(), text: z.string() }),
  /** Any service to audit. */
  events: z.array(AuditEvent),
};

export type Topic = keyof typeof topics;
export type Payload<T extends Topic> = z.infer<(typeof topics)[T]>;

/** Where a topic lives in NATS. The version lets a later wire format run beside this one. */
export const subjectName = (topic: Topic | `dead.${Topic | '*'}`): string => `opsgate.v1.${topic}`;
export const streamName = (topic: Topic | 'dead'): string => `opsgate-v1-${topic}`;
export const CONSUMER = 'workers';
export const inboxPrefix = (identity: string): string => `_INBOX.opsgate-${identity}`;

/** Where a payload that is too large for NATS waits in Redis. */
export const payloadKey = (topic: Topic, id: string): string => `parcel:${topic}:${id}`;

/** Begins every Redis key and channel. A later layout can live beside this one while it is migrated. */
export const KEY_PREFIX = 'opsgate:1:';
