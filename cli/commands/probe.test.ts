import { expect, onTestFinished, test } from 'vitest';
import { failure, startCloudflare } from '#demo';
import { probe } from './probe.ts';

async function start() {
  const demo = await startCloudflare({ zones: 12 });
  onTestFinished(() => demo.close());
  async function run(options: { zone?: string; json?: boolean; token?: string }) {
    const variables = { CLOUDFLARE_READ_TOKEN: options.token ?? demo.readToken, CLOUDFLARE_BASE_URL: demo.url };
    const lines: string[] = [];
    const instances = [{ name: 'default', variables }];
    const code = await probe({ instances, json: false, ...options }, (line) => lines.push(line));
    return { code, output: lines.join('\n') };
  }
  return { demo, run };
}

test('prints shapes and limits, no values, and only reads', async () => {
  const { demo, run } = await start();
  const zone = demo.account.zone('example.net');
  const { code, output } = await run({ zone: 'https://WWW.example.net/' });
  expect(code).toBe(0);
  expect(output).toMatch(/dns_records .*\n.*content: string/);
  expect(output).toMatch(/httpRequestsAdaptiveGroups .*\n {2}30 days wide/);
  for (const value of [zone.id, zone.name, zone.records[0]!.content, demo.accountId, demo.readToken]) {
    expect(output).not.toContain(value);
  }
  expect(demo.requests.filter(({ method, path }) => method !== 'GET' && path !== '/graphql')).toEqual([]);
});

test('a missing permission is a finding', async () => {
  const { demo, run } = await start();
  demo.intercept(({ path }) => (path.endsWith('dns_records') ? failure(403, 10_000, 'Denied') : undefined));
  const { code, output } = await run({ json: true });
  expect(code).toBe(0);
  expect(JSON.parse(output).reports[0].findings).toContainEqual(
    expect.objectContaining({ error: 'cloudflare_denied', needs: 'DNS Read' }),
  );
});

test('a bad token or an unknown zone fails', async () => {
  const { run } = await start();
  expect(await run({ token: 'x'.repeat(40) })).toEqual({ code: 1, output: expect.stringContaining('token') });
  expect(await run({ zone: 'nowhere.example' })).toEqual({ code: 1, output: expect.stringContaining('no zone') });
});
