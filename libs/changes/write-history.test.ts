import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { createSealer } from '#libs/base';
import { useRedis } from '#test/cloudflare/reader';
import { MAX_WRITES, openWriteHistory } from './write-history.ts';

const currentRedis = useRedis();
const time = (seconds: number) => new Date(Date.UTC(2026, 10, 3) + seconds * 1000).toISOString();
const write = (seconds: number, after: unknown = null) => ({
  at: time(seconds),
  source: 'cloudflare',
  action: 'dns:createRecord',
  effect: 'create' as const,
  title: { en: 'Add', ko: '추가' },
  before: null,
  after,
  confirmed: true,
  asker: 'key:alice',
  request: { id: String(seconds), approver: 'key:bob' },
});

test('the history is bounded in number, size and age, and says when a window reaches past its cap', async () => {
  const history = openWriteHistory(currentRedis(), createSealer(randomBytes(32)));
  await Promise.all(Array.from({ length: MAX_WRITES + 5 }, (_, seconds) => history.add(write(seconds))));
  const ids = async (from, to) => {
    const { writes, isCut } = await history.read({ from: time(from), to: time(to) });
    return [writes.map(({ request }) => request.id), isCut];
  };
  expect(await ids(0, 7)).toEqual([['6', '5'], true]);
  expect(await ids(6, 8)).toEqual([['7', '6'], false]);

  const later = 31 * 86_400;
  await history.add(write(later, { content: 'x'.repeat(5_000) }));
  const window = { from: time(0), to: time(later + 1) };
  expect((await history.read(window)).writes.map(({ after }) => after)).toEqual([{}]);
  expect((await openWriteHistory(currentRedis(), createSealer(randomBytes(32))).read(window)).writes).toEqual([]);
});
