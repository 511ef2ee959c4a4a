import { z } from 'zod';
import { AuditEvent } from './audit-event.ts';
import { Applied, Decision, Proposal } from './change.ts';
import { Classified } from './classified.ts';
import { Reply } from './reply.ts';
import { Received } from './request.ts';
import { Notice } from './timed.ts';

/** Every queue between services and what it carries. Work that waits for a model has queues of its own. */
export const topics = {
  /** From ingest to the classifier: a new request. */
  received: Received,
  /** From the classifier to itself: a request that the rules could not classify, and that a model must. */
  unsure: Classified,
  /** From the classifier to query: a request that a recipe answers. */
  recipes: Classified,
  /** From the classifier to query: a request that a program answers. A model or the caller writes the program. */
  programs: Classified,
  /** From ingest to query: a read of a watch that is wanted at once. */
  watched: Classified,
  /** From ingest to query: a read of a watch that can wait, such as a daily report. */
  unhurried: Classified,
  /** From query to approval: the writes to plan. Ingest sends the proposal for an undo. */
  proposed: Proposal,
  /** From ingest to approval: a person's decision on a plan. */
  decided: Decision,
  /** From approval to query: a round that was applied, so that its program can continue. */
  applied: Applied,
  /** From any service to ingest: a reply to a request. */
  replies: Reply,
  /**
   * From ingest to itself: post a request's latest reply in Slack. With this queue, a slow Slack delays nothing else.
   */
  postings: z.object({ requestId: z.string() }),
  /** From ingest to itself: show a bulletin in Slack. A burst of them delays no answer. */
  bulletins: z.object({ id: z.string() }),
  /** From any service to ingest: news for the whole team, such as a budget warning. */
  announcements: z.object({ id: z.string(), text: z.string() }),
  /** From approval to ingest: later news of a change, such as that it was lifted. */
  notices: Notice,
  /** From any service to audit: a batch of audit events. */
  events: z.array(AuditEvent),
};

export type Topic = keyof typeof topics;
export type Payload<T extends Topic> = z.infer<(typeof topics)[T]>;

/** The NATS subject of a topic. The version in it lets a later wire format run beside the current format. */
export const subjectName = (topic: Topic | `dead.${Topic | '*'}`): string => `opsgate.v1.${topic}`;
export const streamName = (topic: Topic | 'dead'): string => `opsgate-v1-${topic}`;
export const CONSUMER = 'workers';
export const inboxPrefix = (identity: string): string => `_INBOX.opsgate-${identity}`;

/** The Redis key that holds a payload that is too large for NATS. */
export const payloadKey = (topic: Topic, id: string): string => `parcel:${topic}:${id}`;

/** The prefix of every Redis key and channel. Its version lets two data layouts coexist during a migration. */
export const KEY_PREFIX = 'opsgate:1:';
