import { expect, test } from 'vitest';
import { useCloudflareWriter } from '#test/cloudflare/writer';

const start = useCloudflareWriter();

const said = ({ warnings }) => warnings.map(({ en }) => en).join(' ');
const record = { type: 'A', name: 'new', content: '192.0.2.1' };
const DNS_ONLY = ['POST', 'Z/dns_records', record];
const IN_THE_PROXY = [
  ['POST', 'Z/dns_records', { ...record, proxied: true }],
  ['POST', 'Z/purge_cache', { files: ['https://example.com/a'] }],
  ['PATCH', 'Z/settings/ssl', { value: 'full' }],
  ['POST', 'A/r2/buckets/sandbox/domains/custom', { domain: 'cdn.example.com' }],
  ['POST', 'Z/rulesets/phases/http_request_firewall_custom/entrypoint/rules', { expression: 'ssl', action: 'block' }],
];

test.each([
  [{ status: 'pending' }, [DNS_ONLY, ...IN_THE_PROXY], 'is not active (pending)'],
  [{ status: 'moved', paused: true }, [DNS_ONLY, ...IN_THE_PROXY], 'is not active (moved)'],
  [{ paused: true }, IN_THE_PROXY, 'is paused'],
  [{ type: 'partial' }, [DNS_ONLY], 'Another provider'],
])('a zone that has just become %j is said to be so, in the same words for each step', async (facts, calls, words) => {
  const { demo, step, inspect } = await start();
  const steps = await Promise.all(calls.map((call) => step(...call)));
  expect(said((await inspect(steps[0])).preview)).not.toContain(words);
  Object.assign(demo.account.zone('example.com'), facts);
  const cards = await Promise.all(steps.map((one) => inspect(one)));
  const lines = new Set(cards.map(({ preview }) => preview.warnings.at(-1).en));
  expect([...lines]).toEqual([expect.stringContaining(words)]);
});

test('a paused zone still answers for a DNS-only record', async () => {
  const { demo, step, inspect } = await start();
  demo.account.zone('example.com').paused = true;
  expect(said((await inspect(await step(...DNS_ONLY))).preview)).not.toContain('paused');
});

test("a child zone's URL is purged through its parent only until the child is active", async () => {
  const { demo, step, inspect, meddle } = await start();
  for (const name of ['img.eu.example.com', 'neu.example.com'])
    await meddle('POST', 'Z/dns_records', { ...record, name, proxied: true });
  const child = Object.assign(demo.account.zone('no-traffic.example'), { name: 'eu.example.com', status: 'pending' });
  const purge = async (url) => inspect(await step('POST', 'Z/purge_cache', { files: ['https://example.com/', url] }));
  expect(said((await purge('https://img.eu.example.com/a')).preview)).toBe('');
  child.status = 'active';
  await expect(purge('https://img.eu.example.com/a')).rejects.toThrow('served by the zone eu.example.com');
  await expect(purge({ url: 'https://eu.example.com/a' })).rejects.toThrow('served by the zone eu.example.com');
  expect(said((await purge('https://neu.example.com/a')).preview)).toBe('');
});

test('a purge names the hosts that do not pass the proxy', async () => {
  const { step, inspect } = await start();
  const files = ['www', 'mail', 'wwww'].map((label) => `https://${label}.example.com/a.js`);
  const { preview } = await inspect(await step('POST', 'Z/purge_cache', { files }));
  expect(said(preview)).toMatch(/no proxied DNS record for mail.example.com, wwww.example.com\.$/);
});

test('an SSL mode that Cloudflare may raise again says so', async () => {
  const { demo, step, inspect } = await start();
  const card = async (value) =>
    said((await inspect(await step('PATCH', 'Z(example.org)/settings/ssl', { value }))).preview);
  expect(await card('full')).toContain('may raise the mode again');
  expect(await card('strict')).not.toContain('Automatic');
  demo.account.zone('example.org').settings.ssl_automatic_mode.value = 'custom';
  expect(await card('full')).not.toContain('Automatic');
});

test('a resold plan has the limits of its tier, and an unknown one has none', async () => {
  const { demo, step, inspect } = await start();
  const planned = await step('POST', 'Z/dns_records', { ...record, ttl: 30, tags: ['a'] });
  let plan;
  demo.intercept(async ({ path }, proceed) => {
    if (/^\/zones\/\w+$/.test(path)) (await proceed()).body.result.plan = plan;
  });
  for (plan of [{ legacy_id: 'partners_enterprise' }, { name: 'Enterprise Website' }, undefined]) {
    expect(await inspect(planned)).toHaveProperty('memo');
  }
  plan = { legacy_id: 'partners_business' };
  await expect(inspect(planned)).rejects.toThrow('Enterprise');
});

test.each(['eu', 'us'])('a bucket in the jurisdiction %s is made, given a domain and removed', async (jurisdiction) => {
  const { demo, step, apply } = await start();
  const made = () => demo.account.buckets.filter(({ name }) => name === 'fresh');
  const { undo } = await apply(
    await step('POST', 'A/r2/buckets', { name: 'fresh' }, { jurisdiction }),
    await step('POST', 'A/r2/buckets/fresh/domains/custom', { domain: 'a.example.com' }, { jurisdiction }),
  );
  expect(made()).toMatchObject([{ jurisdiction }]);
  await apply(...undo);
  expect(made()).toEqual([]);
});
