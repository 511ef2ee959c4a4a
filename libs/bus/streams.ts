import { AckPolicy, RetentionPolicy, type JetStreamManager } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import type { Topic } from '#libs/messages';

/** Long enough for a service to be down for a week without losing an audit event or an outcome. */
export const MAX_AGE_MS = 7 * 24 * 3_600_000;
export const CONSUMER = 'workers';

/** The version lets a later wire format run beside this one. */
export const subjectOf = (topic: Topic | `dead.${Topic | '*'}`): string => `opsgate.v1.${topic}`;
export const streamOf = (topic: Topic | 'dead'): string => `opsgate-v1-${topic}`;

/** Creating what exists changes nothing, so every replica does this when it starts. */
export async function createQueue(manager: JetStreamManager, topic: Topic, leaseMs: number): Promise<void> {
  await manager.streams.add({
    name: streamOf(topic),
    subjects: [subjectOf(topic)],
    retention: RetentionPolicy.Workqueue,
    max_age: nanos(MAX_AGE_MS),
  });
  await manager.consumers.add(streamOf(topic), {
    durable_name: CONSUMER,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(leaseMs),
    // Each replica bounds its own work, and messages that wait for a retry must not hold up new ones.
    max_ack_pending: -1,
  });
}

export async function createDeadLetters(manager: JetStreamManager): Promise<void> {
  await manager.streams.add({ name: streamOf('dead'), subjects: [subjectOf('dead.*')], max_age: nanos(MAX_AGE_MS) });
}
