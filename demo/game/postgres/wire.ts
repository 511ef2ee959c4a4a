// Reads and writes the messages of PostgreSQL's wire protocol.
import type { Socket } from 'node:net';

const MAX_MESSAGE_BYTES = 20_000_000;

interface Message {
  /** The message's one-letter type. It is empty for the messages that open a connection, which have no type. */
  type: string;
  body: Buffer;
}

export function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

export function encode(type: string, content: Buffer | string = ''): Buffer {
  const body = Buffer.from(content);
  return Buffer.concat([Buffer.from(type), int32(body.length + 4), body]);
}

export const fatal = (code: string, text: string): Buffer => encode('E', `SFATAL\0C${code}\0M${text}\0\0`);

/** The ReadyForQuery message, which here tells the client that no transaction is open. */
export const IDLE = encode('Z', 'I');

/** Returns the client's next message, or undefined once the client has disconnected. */
export type Receive = (options?: { typed: boolean }) => Promise<Message | undefined>;

export function createReceiver(socket: Socket): Receive {
  const chunks: AsyncIterator<Buffer> = socket[Symbol.asyncIterator]();
  let buffered = Buffer.alloc(0);

  async function take(length: number): Promise<Buffer | undefined> {
    while (buffered.length < length) {
      const next = await chunks.next().catch(() => undefined);
      if (!next || next.done) return undefined;
      buffered = Buffer.concat([buffered, next.value]);
    }
    const taken = buffered.subarray(0, length);
    buffered = buffered.subarray(length);
    return taken;
  }

  return async ({ typed } = { typed: true }) => {
    const head = await take(typed ? 5 : 4);
    const length = (head?.readInt32BE(head.length - 4) ?? 0) - 4;
    const body = length >= 0 && length <= MAX_MESSAGE_BYTES ? await take(length) : undefined;
    return head && body && { type: head.subarray(0, -4).toString(), body };
  };
}
