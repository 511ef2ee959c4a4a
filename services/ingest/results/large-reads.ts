// Keeps one person's large results from using up the memory and the time of the process. Only a limited number of bytes
// may be in transit to each person at once, and each person's results are decrypted one at a time.
import { AsyncLocalStorage } from 'node:async_hooks';
import { EventEmitter, once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import PQueue from 'p-queue';
import { OpsError } from '#libs/base';

/**
 * Sets the pause after each large result: one millisecond for this many bytes. Decrypting and sending a result blocks
 * the process, and the pause lets other people's work run.
 */
const BYTES_PER_MS_OF_REST = 100_000;

const BUSY = {
  en: 'Too many large results are on their way to you at once. Read those to their end, then ask again.',
  ko: '한꺼번에 받고 있는 큰 결과가 너무 많습니다. 받던 결과를 끝까지 읽은 뒤 다시 요청하세요.',
};

/** One HTTP call. `ended` aborts once its response has been sent, or its connection has closed. */
export interface Reader {
  person: string;
  ended: AbortSignal;
}

export interface LargeReads {
  /** Runs `work`. Every large result that it reads, even in nested calls, counts against this reader's limit. */
  readAs: (reader: Reader, work: () => void) => void;
  /** Runs `open` when it is the reader's turn. Ingest's own background work has no reader, and does not wait. */
  inTurn: <Opened>(bytes: number, open: () => Promise<Opened>) => Promise<Opened>;
}

interface Account {
  unsentBytes: number;
  queue: PQueue;
}

export function createLargeReads(maxUnsentBytes: number, maxWaitMs: number): LargeReads {
  const current = new AsyncLocalStorage<Reader & { isCharged?: boolean }>();
  const accounts = new Map<string, Account>();
  const freed = new EventEmitter().setMaxListeners(0);

  async function charge({ person, ended }: Reader, bytes: number): Promise<void> {
    const deadline = AbortSignal.timeout(maxWaitMs);
    const isFull = ({ unsentBytes }: Account): boolean => unsentBytes + bytes > maxUnsentBytes;
    let held = accounts.get(person);
    for (; held && isFull(held) && !ended.aborted; held = accounts.get(person)) {
      await once(freed, `freed:${person}`, { signal: deadline }).catch(() => Promise.reject(busy()));
    }
    if (ended.aborted) throw busy();

    const account = held ?? { unsentBytes: 0, queue: new PQueue({ concurrency: 1 }) };
    accounts.set(person, account);
    account.unsentBytes += bytes;
    ended.addEventListener('abort', () => {
      account.unsentBytes -= bytes;
      if (account.unsentBytes === 0) accounts.delete(person);
      freed.emit(`freed:${person}`);
    });
  }

  return {
    readAs: (reader, work) => current.run({ ...reader }, work),
    async inTurn(bytes, open) {
      const reader = current.getStore();
      if (!reader) return open();
      // A call counts against the limit only once. Otherwise a call that reads a result twice could wait for itself.
      if (!reader.isCharged) await charge(reader, bytes);
      reader.isCharged = true;

      const { queue } = accounts.get(reader.person) ?? {};
      if (!queue) throw busy();
      const opened = queue.add(() => (reader.ended.aborted ? Promise.reject(busy()) : open()));
      void queue.add(() => pause(bytes / BYTES_PER_MS_OF_REST));
      return opened;
    },
  };
}

const busy = (): OpsError => new OpsError(BUSY, { code: 'too_much_unread', retryable: true });
