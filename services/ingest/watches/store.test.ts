import { expect, test } from 'vitest';
import { createSealer, deriveKey } from '#libs/base';
import { useRedis } from '#test/cloudflare/reader';
import { silentLog } from '#test/servers';
import { openWatchStore } from './store.ts';

const redis = useRedis();
const storeWith = (...secrets) =>
  openWatchStore(redis(), createSealer(...secrets.map((secret) => deriveKey(secret, 'watches'))), silentLog);
const at = '2027-01-01T00:00:00.000Z';
const record = {
  watch: {
    version: 1,
    id: 'w1',
    owner: 'key:dana',
    createdAt: at,
    since: at,
    words: 'my words',
    language: 'en',
    timezone: 'UTC',
    place: { kind: 'console' },
    read: { code: 'return 1' },
    rule: { kind: 'change' },
    schedule: { everyMs: 60_000 },
    state: { kind: 'active' },
    sources: [],
  },
  reading: 'my words',
  load: { likeness: 'a', pace: 'prompt', shortestMs: 60_000, meanMs: 60_000, perRun: {} },
  condition: 'new',
};

test('a watch is written only over the version that was read, and outlives a rotation', async () => {
  const [store, memory] = [storeWith('old'), { breach: { since: 1 } }];
  const first = await store.replace(undefined, { record, memory, wakeAt: 1 });
  const rivals = await Promise.all(
    [2, 3].map((due) => store.replace(first, { record: { ...record, due }, wakeAt: due })),
  );
  expect(rivals.map(Boolean)).toEqual([true, false]);
  expect(String(await redis().hgetBuffer('watches', 'w1'))).not.toContain('my words');

  expect(await storeWith('new').all()).toEqual([]);
  await storeWith('new', 'old').reseal();
  expect([await storeWith('new').all(), await storeWith('new').memory('w1')]).toEqual([
    [{ ...record, due: 2 }],
    memory,
  ]);
});
