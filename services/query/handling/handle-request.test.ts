import { expect, onTestFinished, test, vi } from 'vitest';
import { Policy } from '#libs/config';
import { TIMINGS } from '#libs/runtime';
import { gateFor } from '../context/context.ts';
import { handleRequest, TIME_LIMIT_MS } from './handle-request.ts';

const target = { source: 'cloudflare', instance: 'default' };

/** Begins a request whose one call never comes back. */
function hang({ waitedMs = 0, stopping = new AbortController().signal }) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const replies = [];
  const deps = {
    sources: [],
    now: () => Date.now(),
    timings: TIMINGS,
    policy: Policy.parse({}),
    trail: () => ({ add: () => {}, flush: async () => {} }),
    concealer: () => ({ save: async () => {} }),
    reply: async (_, body) => void replies.push(body),
  };
  const asOf = new Date(Date.now() - waitedMs).toISOString();
  const request = { asOf, asker: { sources: ['*'] }, input: { text: 'scan' }, language: 'en', timezone: 'UTC' };
  const done = handleRequest(deps, { request, intent: 'read' }, stopping, (context) => {
    context.recorder.begin({ route: 'recipe' });
    const { run } = gateFor(context);
    const send = () => new Promise((_, reject) => run.signal.addEventListener('abort', () => reject(new Error('cut'))));
    return run.pass(target, { class: 'read', summary: 'GET /zones', read: null }, send);
  });
  return { replies, done };
}

test.each([0, 5 * 3_600_000])(
  'work that starts %i ms late has its whole time, then says it ran out',
  async (waitedMs) => {
    const { replies, done } = hang({ waitedMs });
    await vi.advanceTimersByTimeAsync(TIME_LIMIT_MS - 1);
    expect(replies).toEqual([]);
    await vi.advanceTimersByTimeAsync(1);
    await done;
    expect(replies).toMatchObject([
      {
        status: 'failed',
        route: 'recipe',
        answer: { headline: expect.stringContaining('ran out of time') },
        evidence: { calls: [{ summary: 'GET /zones', outcome: 'failed' }] },
      },
    ]);
  },
);

test('work that a stopping service cuts short is left for another replica', async () => {
  const stopping = new AbortController();
  const { replies, done } = hang({ stopping: stopping.signal });
  stopping.abort(new Error('stopping'));
  await expect(done).rejects.toThrow('stopping');
  expect(replies).toEqual([]);
});
