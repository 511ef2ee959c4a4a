// A program cannot stay in memory until a person approves its writes. So every call and its answer is journaled, and
// after the approval the program runs again from the top, with the journal answering the calls that it made before.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { messageOf } from '#libs/base';
import type { Step } from '#libs/messages';
import { Pause, type HostFunction } from '#libs/sandbox';
import { Planned } from '#libs/sources/kit';

/** A replay that makes no call for this long has diverged from its journal, since journaled calls return at once. */
const STALL_MS = 15_000;

/** One call that the program got an answer to. A journal lists them in the order that the answers came. */
export const JournalEntry = z.intersection(
  z.object({ call: z.int(), fingerprint: z.string() }),
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('value'), value: z.unknown().optional() }),
    z.object({ kind: z.literal('error'), message: z.string(), code: z.string().optional() }),
    /** A planned write. The entry becomes a `value` entry once the write is applied. */
    z.object({ kind: z.literal('write') }),
  ]),
);
export type JournalEntry = z.infer<typeof JournalEntry>;

export interface Journal {
  /** Wraps a function so that a call is answered from the journal if it is there, and otherwise made and journaled. */
  wrap(name: string, live: HostFunction): HostFunction;
  /** Ends the round. A call that settles later is in neither the journal nor the plan, and is made again on replay. */
  close(): { entries: JournalEntry[]; steps: Step[]; diverged: boolean };
}

/**
 * Opens a journal. The calls in `past` are answered first, in their recorded order. No real call is made until the
 * program has repeated all of them.
 */
export function openJournal(past: JournalEntry[], isPaused: () => boolean): Journal {
  const entries = [...past];
  const steps: Step[] = [];
  const positions = new Map(past.map(({ call }, position) => [call, position]));
  const turns = past.map(() => Promise.withResolvers<void>());
  let replayed = 0;
  let calls = 0;
  let over = false;

  function end(): void {
    over = true;
    clearTimeout(stall);
    for (const turn of turns) turn.resolve();
  }
  const stall = setTimeout(() => replayed < past.length && end(), STALL_MS);

  async function answer(name: string, args: unknown[], live: HostFunction): Promise<unknown> {
    const call = calls++;
    const fingerprint = hash('sha256', JSON.stringify([name, args]), 'base64');
    const position = positions.get(call) ?? past.length;
    const entry = past[position];
    if (entry && entry.fingerprint !== fingerprint) end();
    await turns[position - 1]?.promise;
    if (over) throw new Pause();

    if (entry) {
      replayed += 1;
      stall.refresh();
      turns[position]?.resolve();
      if (entry.kind === 'write') throw new Error('A write cannot be replayed before it is applied');
      if (entry.kind === 'error') throw Object.assign(new Error(entry.message), { code: entry.code });
      return entry.value;
    }

    const [result] = await Promise.allSettled([live(...args)]);
    if (!over && result.status === 'fulfilled' && result.value instanceof Planned) {
      entries.push({ call, fingerprint, kind: 'write' });
      steps.push({ ...result.value.step, call });
      return result.value.prediction;
    }
    // A recipe may have caught the pause and answered without the part that had to wait.
    if (over || isPaused()) throw new Pause();
    if (result.status === 'fulfilled') {
      entries.push({ call, fingerprint, kind: 'value', value: result.value });
      return result.value;
    }
    const error: unknown = result.reason;
    const code = error instanceof Error && 'code' in error ? String(error.code) : undefined;
    entries.push({ call, fingerprint, kind: 'error', message: messageOf(error), code });
    throw error;
  }

  return {
    wrap:
      (name, live) =>
      (...args) =>
        answer(name, args, live),
    close() {
      end();
      return { entries, steps: steps.sort((a, b) => (a.call ?? 0) - (b.call ?? 0)), diverged: replayed < past.length };
    },
  };
}

/** Replaces the planned writes in a journal with the source's real responses, once the writes are applied. */
export function withResponses(entries: JournalEntry[], responses: Record<string, unknown>): JournalEntry[] {
  return entries.map((entry) =>
    entry.kind === 'write' ? { ...entry, kind: 'value', value: responses[entry.call] } : entry,
  );
}
