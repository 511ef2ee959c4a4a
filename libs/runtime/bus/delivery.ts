import type { JsMsg } from '@nats-io/jetstream';
import { OpsError, type Logger } from '#libs/base';
import { subjectName, type Payload, type Topic } from '#libs/messages';
import type { Timings } from '../timings.ts';
import type { Attempts } from './attempts.ts';
import { UNREADABLE } from './dead-letters.ts';
import type { Envelopes } from './envelope.ts';
import type { Aside } from './puller.ts';

const DEFAULT_ATTEMPTS = 5;
const MAX_RETRY_MS = 30_000;

/** An empty message that tests whether a queue can store messages. It is never passed to a handler. */
export const PROBE = new Uint8Array();

interface Delivery {
  /** Counts from 1. A crash uses up an attempt too, so one message cannot kill replicas for ever. */
  attempt: number;
  /** Aborts when the service is stopping and its grace period is over. The message then goes to another replica. */
  signal: AbortSignal;
  aside: Aside;
}

export interface Worker<T extends Topic> {
  concurrency: number;
  attempts?: number;
  /**
   * Handles one message, and must be idempotent. If it throws, the message is retried. If it throws an `OpsError` that
   * is not retryable, the message goes to the dead letters.
   */
  handle: (payload: Payload<T>, delivery: Delivery) => Promise<void>;
  /** Called before a message goes to the dead letters, so that the person who is waiting for it can be told. */
  giveUp?: (payload: Payload<T>) => Promise<void>;
}

interface Context<T extends Topic> {
  topic: T;
  worker: Worker<T>;
  envelopes: Envelopes;
  attempts: Attempts;
  deadLetter: (message: JsMsg, cause: string) => Promise<unknown>;
  aside: Aside;
  timings: Pick<Timings['bus'], 'leaseMs' | 'firstRetryMs'>;
  signal: AbortSignal;
  log: Logger;
}

/** Processes one delivery of a message. Messages are acknowledged nowhere else. The promise never rejects. */
export async function deliver<T extends Topic>(message: JsMsg, context: Context<T>): Promise<void> {
  if (message.data.length === PROBE.length) return message.ack();
  const { attempts, worker, log } = context;
  const { leaseMs, firstRetryMs } = context.timings;
  const attempt = await attempts.begin(message);
  if (attempt === undefined) return message.working();
  const left = (worker.attempts ?? DEFAULT_ATTEMPTS) - attempt;
  if (left === 0) attempts.hold(message);
  const keepAlive = setInterval(() => {
    message.working();
    if (left === 0) attempts.hold(message);
  }, leaseMs / 4);

  let isSettled = false;
  try {
    // Another replica may still be on the final attempt. Giving up now could report a failure just before that replica
    // answers.
    if (left < 0 && (await attempts.isHeld(message))) return message.nak(leaseMs);
    await work(message, attempt, left, context);
    isSettled = true;
  } catch (err) {
    log.warn({ err, sequence: message.seq, attempt }, 'message will be retried');
    const backOffMs = Math.min(firstRetryMs * 3 ** (attempt - 1), MAX_RETRY_MS);
    message.nak(Math.max(backOffMs, (err instanceof OpsError && err.retryAfterMs) || 0));
  } finally {
    clearInterval(keepAlive);
    attempts.end(message, isSettled);
  }
}

/** `left` is how many attempts may follow this one. If it is below zero, the message is given up without an attempt. */
async function work<T extends Topic>(
  message: JsMsg,
  attempt: number,
  left: number,
  context: Context<T>,
): Promise<void> {
  const { topic, worker, envelopes, signal, log } = context;
  // The subject is checked, because NATS lets a client steer a message into a stream under another subject.
  const opened = message.subject === subjectName(topic) ? await envelopes.open(topic, message.data) : undefined;

  let err: unknown;
  if (opened && left >= 0) {
    try {
      await worker.handle(opened.payload, { attempt, signal, aside: context.aside });
      if (!opened.release) message.ack();
      // A large payload in Redis is freed only once NATS confirms the acknowledgement. A redelivery would need it.
      else if (await message.ackAck().catch(() => false)) await opened.release();
      return;
    } catch (error) {
      const hopeless = left === 0 || (error instanceof OpsError && !error.retryable);
      if (!hopeless || signal.aborted) throw error;
      err = error;
    }
  }

  log.error({ err, sequence: message.seq, attempt, readable: opened !== undefined }, 'message given up');
  if (opened) await worker.giveUp?.(opened.payload);
  await context.deadLetter(message, opened ? errorCode(err) : UNREADABLE);
  message.ack();
}

/** The cause to record on a dead letter. `error` is undefined when every attempt ended in a crash. */
function errorCode(error: unknown): string {
  if (error instanceof OpsError) return error.code;
  return error instanceof Error ? error.name : 'crashed';
}
