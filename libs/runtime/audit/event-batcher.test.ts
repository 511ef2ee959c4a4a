import { expect, test } from 'vitest';
import { createEventBatcher } from './event-batcher.ts';

test('events that can wait share a message, and an urgent one takes them along in order', async () => {
  const messages = [];
  const batchEvents = createEventBatcher(
    { publish: async (_topic, _id, events) => void messages.push(events) },
    undefined,
    1,
  );
  await Promise.all([batchEvents(['a'], 'soon'), batchEvents(['b'], 'soon')]);
  await Promise.all([batchEvents(['c'], 'soon'), batchEvents(['d'], 'now'), batchEvents(['e'], 'soon')]);
  expect(messages).toEqual([['a', 'b'], ['c', 'd'], ['e']]);
});

test('everyone whose events were in a failed message hears of it', async () => {
  const batchEvents = createEventBatcher({ publish: () => Promise.reject(new Error('down')) }, undefined, 1);
  const outcomes = await Promise.allSettled([batchEvents(['a'], 'soon'), batchEvents(['b'], 'soon')]);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
});
