import { Redis } from 'ioredis';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestGame } from '#test/game';
import { FAULTS } from './story/faults.ts';
import { buildLogs } from './story/logs-and-traces.ts';
import { allActivities } from './story/background.ts';
import { generateStory } from './story/generate.ts';

let game, pool;
beforeAll(async () => {
  game = await startTestGame({ sqlTimeoutMs: 3_000 });
  pool = new pg.Pool({ connectionString: game.env.SQL_URL, max: 5 }).on('error', () => {});
});
afterAll(async () => {
  await pool.end();
  await game.stop();
});

test('connecting takes the password, and does not load the database', async () => {
  const wrong = new pg.Client(game.env.SQL_URL.replace(/:\w+@/, ':wrong@'));
  await expect(wrong.connect()).rejects.toMatchObject({ code: '28P01' });
  (await pool.connect()).release();
  expect(game.isDatabaseLoaded()).toBe(false);
});

test('concurrent transactions keep their own cursors and settings', async () => {
  const rooms = game.story.tables.rooms.slice(0, 20);
  const read = rooms.map(async ({ id }) => {
    const client = await pool.connect();
    await client.query(`BEGIN READ ONLY; SET LOCAL application_name = 'room ${id}'`);
    await client.query(
      `DECLARE c CURSOR FOR SELECT join_code, current_setting('application_name') AS name FROM rooms WHERE id = $1`,
      [id],
    );
    const { rows } = await client.query('FETCH 5 FROM c');
    await client.query('ROLLBACK').finally(() => client.release());
    return rows;
  });
  expect(await Promise.all(read)).toEqual(rooms.map(({ id, join_code }) => [{ join_code, name: `room ${id}` }]));
}, 60_000);

test('the account can neither write nor read a refresh token', async () => {
  await expect(pool.query('SELECT refresh_token FROM users WHERE id = $1', [1])).rejects.toMatchObject({
    code: '42501',
  });
  await expect(pool.query('DELETE FROM games')).rejects.toMatchObject({ code: '42501' });
});

test('a client that leaves in mid-transaction, or a query that never ends, holds nobody up for long', async () => {
  const leaver = await pool.connect();
  await leaver.query('BEGIN; SELECT 1 / 0').catch(() => {});
  leaver.release(true);
  const endless = pool.query('SELECT count(*) FROM players a, players b, players c, players d');
  await expect(endless).rejects.toMatchObject({ code: '57014' });
  expect((await pool.query('SELECT count(*)::int AS n FROM users')).rows).toEqual([
    { n: game.story.tables.users.length },
  ]);
}, 60_000);

test("the stuck consumer holds its rooms' results, however often the story is regenerated", async () => {
  await game.regenerate();
  const { stream, group, consumer, rooms } = FAULTS.stuckConsumer;
  const redis = new Redis(game.env.STREAMS_REDIS_URL);
  const [count, , , holders] = await redis.xpending(stream, group).finally(() => redis.disconnect());
  expect([count, holders]).toEqual([rooms.length, [[consumer, String(rooms.length)]]]);
  expect(game.isDatabaseLoaded()).toBe(false);
});

test('only the planted rooms are stuck, at any time', () => {
  const { deadLetter, stuckConsumer, hiddenError } = FAULTS;
  for (const now of [Date.UTC(2027, 0, 1), Date.UTC(2031, 5, 17, 3, 7, 11, 13)]) {
    const stuck = generateStory(now).tables.rooms.filter(({ state }) => state === 'PLAYING' || state === 'ROULETTE');
    expect(stuck.map(({ join_code }) => join_code)).toEqual([
      deadLetter.room,
      ...stuckConsumer.rooms,
      hiddenError.room,
    ]);
  }
});

test('one error hides at line 250 among 500 other lines', () => {
  const lines = buildLogs(allActivities(game.story)).filter(({ line }) => line.includes(FAULTS.hiddenError.room));
  expect(lines.map(({ labels }) => labels.level)).toEqual([
    ...Array(249).fill('info'),
    'error',
    ...Array(251).fill('info'),
  ]);
});
