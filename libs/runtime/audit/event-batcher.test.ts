import { expect, test } from 'vitest';
import { createCourier } from './event-batcher.ts';

test('events that can wait share a message, and an urgent one takes them along in order', async () => {
  const messages = [];
  const courier = createCourier({ publish: async (_topic, _id, events) => void messages.push(events) });
  await Promise.all([courier(['a'], 'soon'), courier(['b'], 'soon')]);
  await Promise.all([courier(['c'], 'soon'), courier(['d'], 'now'), courier(['e'], 'soon')]);
  expect(messages).toEqual([['a', 'b'], ['c', 'd'], ['e']]);
});

test('everyone whose events were in a failed message hears of it', async () => {
  const courier = createCourier({ publish: () => Promise.reject(new Error('down')) });
  const outcomes = await Promise.allSettled([courier(['a'], 'soon'), courier(['b'], 'soon')]);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
});
