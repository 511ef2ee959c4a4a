// Lets watches share calls. Reads that are alike and are for the same instant are sent once, and small GraphQL queries
// are sent several to a call. Each read has already passed its own request's gate, so sharing grants nothing.
import { hash } from 'node:crypto';
import { aborted } from 'node:util';
import { LRUCache } from 'lru-cache';
import { OpsError } from '#libs/base';
import type { Run } from '#libs/sources/kit';
import { queriesPerCall } from '../../catalog/rules/cost.ts';
import type { GraphqlRead, Read } from '../../catalog/rules/index.ts';
import type { Envelope } from './envelope.ts';
import { canMerge, mergeQueries, partOf } from './merge-queries.ts';
import { toHttpRequest } from './read-request.ts';

/** Watches that are due at one instant can run far apart, when they wait for the quota. */
const KEEP = { ttl: 3_600_000, maxSize: 32_000_000 };
/** Someone is waiting for a trial, so it gathers only its own queries. */
const TRIAL_GATHER_MS = 50;
/** The failures that say nothing of one query in particular. */
const COMMON_FAULTS = new Set(['rate_limited', 'cloudflare_unavailable']);

type Send = (run: Run, read: Read) => Promise<Envelope>;

interface Gathered {
  read: GraphqlRead;
  resolve: (envelope: Promise<Envelope>) => void;
}

export function shareReads(send: Send, gatherMs: number): Send {
  // Replies are kept as text, so that each reader gets a copy of its own.
  const answered = new LRUCache<string, string>({ ...KEEP, sizeCalculation: (text) => text.length });
  const underWay = new Map<string, Promise<string>>();
  /** The calls that still have room, by the pace of their runs and the size of their queries. */
  const gathering = new Map<string, Gathered[]>();

  function gather(run: Run, read: Read): Promise<Envelope> {
    const room = read.kind === 'graphql' && canMerge(read) ? queriesPerCall(read) : 1;
    if (read.kind === 'rest' || room === 1) return send(run, read);
    const pace = run.allowance?.pace;
    const key = `${pace} ${room}`;
    const call = gathering.get(key) ?? [];
    gathering.set(key, call);
    function close(): void {
      if (gathering.get(key) !== call) return;
      gathering.delete(key);
      sendTogether(send, run, call);
    }
    return new Promise((resolve) => {
      call.push({ read, resolve });
      if (call.length === room) close();
      else if (call.length === 1) setTimeout(close, pace === 'trial' ? TRIAL_GATHER_MS : gatherMs);
    });
  }

  async function sendOnce(key: string, run: Run, read: Read): Promise<string> {
    try {
      // The call must outlive the run that happened to start it.
      const text = JSON.stringify(await gather({ ...run, signal: new AbortController().signal }, read));
      answered.set(key, text);
      return text;
    } finally {
      underWay.delete(key);
    }
  }

  return async (run, read) => {
    const key = hash('sha256', JSON.stringify([run.asOf, run.allowance?.pace, toHttpRequest(read)]));
    const kept = answered.get(key);
    if (kept !== undefined) return JSON.parse(kept) as Envelope;
    const reply = underWay.get(key) ?? sendOnce(key, run, read);
    underWay.set(key, reply);
    await Promise.race([reply, aborted(run.signal, reply)]);
    run.signal.throwIfAborted();
    return JSON.parse(await reply) as Envelope;
  };
}

/** One denied zone fails a whole call. Its queries are then sent one by one, so that only that watch fails. */
function sendTogether(send: Send, run: Run, call: Gathered[]): void {
  const together = call.length > 1 && (async () => send(run, mergeQueries(call.map(({ read }) => read))))();
  async function answer(read: GraphqlRead, index: number): Promise<Envelope> {
    try {
      const envelope = await together;
      if (envelope) return { ...envelope, data: partOf(envelope.data, index) };
    } catch (error) {
      if (!(error instanceof OpsError) || COMMON_FAULTS.has(error.code)) throw error;
    }
    return send(run, read);
  }
  for (const [index, { read, resolve }] of call.entries()) resolve(answer(read, index));
}
