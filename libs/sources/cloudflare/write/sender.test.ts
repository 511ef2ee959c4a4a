import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { failure } from '#demo';
import { useCloudflareWriter } from '#test/cloudflare/writer';
import { testRun } from '#test/gate';
import { CloudflarePolicy } from '../catalog/policy.ts';
import { createQuotas } from '../read/http/quotas.ts';
import { createSender } from './sender.ts';

const start = useCloudflareWriter();

test.each([
  ['cfut_', 'cfut_', true],
  ['', '', true],
  ['cfut_', 'cfat_', false],
  ['cfat_', 'cfut_', false],
  ['cfat_', 'cfat_', false],
])('a read token "%s…" is paused by a 429 on a write token "%s…": %s', async (readKind, writeKind, isShared) => {
  const { demo, options } = await start();
  const [readToken, writeToken] = [readKind + randomUUID(), writeKind + randomUUID()];
  const variables = { CLOUDFLARE_READ_TOKEN: readToken, CLOUDFLARE_BASE_URL: demo.url };
  const sender = createSender(writeToken, { name: 'default', variables }, options);
  demo.intercept(() => ({ ...failure(429, 971, 'Please wait'), headers: { 'retry-after': '300' } }));

  expect(await sender.send({ method: 'post', path: '/zones' }, 'any')).toEqual({
    kind: 'throttled',
    retryAfterMs: 300_000,
  });
  const { run } = testRun();
  await expect(sender.reserve(run)).rejects.toMatchObject({ code: 'rate_limited' });
  const reading = createQuotas(options.redis, readToken, CloudflarePolicy.parse({}));
  expect((await reading.estimateMs(run, { rest: 1 })) > 0).toBe(isShared);
});
