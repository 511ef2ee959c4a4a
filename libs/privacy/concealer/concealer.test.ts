import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { connectRedis } from '#libs/runtime';
import { silentLog, startRedis } from '#test/servers';
import { openConcealer } from './concealer.ts';

test('revealed values are concealed again wherever they stand, and short ones only as words', async () => {
  const server = await startRedis();
  const redis = connectRedis(server.url, silentLog);
  onTestFinished(async () => {
    redis.disconnect();
    await server.stop();
  });
  const concealer = openConcealer(redis, [randomBytes(32)], 'thread');
  const [odd, short, longer, korean] = ['a"(b)\n*', 'Al', 'Al Gorithm', '길동'].map((value) =>
    concealer.conceal(value),
  );
  await concealer.save();

  const concealed = { rows: [[odd, 7]], text: `Also ${short}, ${longer} and ${korean}님` };
  const revealed = await concealer.revealAll(concealed);
  expect(revealed.text).toBe('Also Al, Al Gorithm and 길동님');
  expect(await concealer.concealAll(revealed)).toEqual(concealed);
});
