import { jetstreamManager, type StoredMsg } from '@nats-io/jetstream';
import { headers, type MsgHdrs, type NatsConnection } from '@nats-io/transport-node';
import type { Redis } from 'ioredis';
import { OpsError, type Sealer } from '#libs/base';
import { streamName, subjectName, topics, type Payload, type Topic } from '#libs/messages';
import { createEnvelopes } from './envelope.ts';
import { storedMessages } from './stored-messages.ts';

const CAUSE = 'Opsgate-Cause';
const STREAM = streamName('dead');

export function deadLetterHeaders(cause: string): MsgHdrs {
  const written = headers();
  written.set(CAUSE, cause);
  return written;
}

interface DeadLetter {
  number: number;
  at: string;
  topic: Topic | undefined;
  /** An error's code, never its message. */
  cause: string;
  /** The id of the request or plan that the message is about. */
  about: string | undefined;
  /** Whether the message can be opened. If not, it was forged, altered, or encrypted under another secret. */
  readable: boolean;
}

/** The messages that a service gave up on. Only the set-up identity, which no service uses, has access to them. */
export interface DeadLetters {
  /** Lists the dead letters, oldest first. */
  list(): Promise<DeadLetter[]>;
  /** Puts the message back in its queue. */
  retry(number: number): Promise<void>;
  drop(number: number): Promise<void>;
}

export async function openDeadLetters(connection: NatsConnection, sealer: Sealer, redis: Redis): Promise<DeadLetters> {
  const manager = await jetstreamManager(connection);
  const envelopes = createEnvelopes(sealer, redis);

  async function stored(number: number): Promise<StoredMsg> {
    const message = await manager.streams.getMessage(STREAM, { seq: number });
    if (message) return message;
    throw new OpsError(`There is no dead letter ${number}.`, { code: 'usage' });
  }

  async function describe({ seq, time, subject, header, data }: StoredMsg): Promise<DeadLetter> {
    const topic = (Object.keys(topics) as Topic[]).find((known) => subject === subjectName(`dead.${known}`));
    const opened = topic && (await envelopes.open(topic, data));
    // A service wrote this header, so the value is accepted only if it looks like an error code.
    const cause = /^\w{1,60}$/.exec(header.get(CAUSE))?.[0] ?? 'unknown';
    const about = opened && idIn(opened.payload);
    return { number: seq, at: time.toISOString(), topic, cause, about, readable: opened !== undefined };
  }

  const drop = async (number: number): Promise<void> => {
    await manager.streams.deleteMessage(STREAM, (await stored(number)).seq, false);
  };

  return {
    list: () => Array.fromAsync(storedMessages(manager, STREAM), describe),
    async retry(number) {
      const message = await stored(number);
      const { topic, readable, cause, at } = await describe(message);
      // An unreadable message may have come from a service that is not allowed to publish to the topic. A retry would
      // publish it on that service's behalf.
      if (!topic || !readable || cause === UNREADABLE) {
        throw new OpsError(`Dead letter ${number} was never a valid message, so it can only be dropped.`, {
          code: 'usage',
        });
      }
      await manager.jetstream().publish(subjectName(topic), message.data, { msgID: `retry:${number}:${at}` });
      await drop(number);
    },
    drop,
  };
}

/** The cause of a dead letter that could not be decrypted or parsed. */
export const UNREADABLE = 'unreadable';

function idIn(payload: Payload<Topic>): string | undefined {
  if ('request' in payload) return payload.request.id;
  if ('requestId' in payload) return payload.requestId;
  return 'planId' in payload ? payload.planId : undefined;
}
