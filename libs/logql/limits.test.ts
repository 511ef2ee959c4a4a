import { expect, test } from 'vitest';
import { answerLoki } from './api/answer.ts';
import { createMemoryStore } from './memory-store.ts';

/** One line a second. Gives the number of series or streams, or else the refusal. */
async function ask(count: number, lineOf: (index: number) => string, parameters: object) {
  const store = createMemoryStore(
    Array.from({ length: count }, (_, at) => ({
      time: BigInt((at + 1) * 1e9),
      labels: { app: 'a' },
      line: lineOf(at),
    })),
  );
  const given = { start: '0', end: '11000', step: '11000', limit: '5000', ...parameters };
  const { status, body } = await answerLoki(store, { endpoint: 'query_range', parameters: given, categorized: false });
  return status === 200 ? JSON.parse(body).data.result.length : body;
}

const numbered = (index: number) => `n=${index}`;
const EACH = 'count_over_time({app="a"} | logfmt [1d])';

test('series in a reply', async () => {
  expect(await ask(500, numbered, { query: EACH })).toBe(500);
  expect(await ask(5_000, numbered, { query: EACH })).toMatch('more than 500 series');
});

test('characters in a reply', async () => {
  const line = 'x'.repeat(1_000_000);
  expect(await ask(32, () => line, { query: '{app="a"}' })).toBe(1);
  expect(await ask(5_000, () => line, { query: '{app="a"}' })).toMatch('Set limit to 32');
});

test('values held on the way', async () => {
  const query = { query: 'count(count_over_time({app="a"} | logfmt [1s]))', step: '1' };
  expect(await ask(100, numbered, query)).toBe(1);
  expect(await ask(10_000, numbered, query)).toMatch('too many values');
});

test('values read by windows that overlap', async () => {
  const query = { query: 'count_over_time({app="a"}[1d])', step: '1' };
  expect(await ask(5_000, () => '', query)).toBe(1);
  expect(await ask(11_000, () => '', query)).toMatch('overlap too much');
});
