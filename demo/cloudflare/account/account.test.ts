import { expect, test } from 'vitest';
import { HOUR, NOW } from '#test/cloudflare/demo-client';
import { createAccount } from './account.ts';

const create = (options = {}) => createAccount({ seed: 1, zones: 300, ...options }, [], NOW);
const kinds = (values) => [...new Set(values)].sort((left, right) => left.localeCompare(right));

test('a seed fixes the account, and a prefix keeps two accounts apart', () => {
  expect(JSON.stringify(create({ zones: 20 }))).toBe(JSON.stringify(create({ zones: 20 })));
  const [first, second] = [create(), create({ seed: 2, zonePrefix: 'eu' })];
  expect(second.id).not.toBe(first.id);
  expect(kinds([...first.zones, ...second.zones].map(({ name }) => name))).toHaveLength(600);
});

test('3,000 zones have distinct, reserved names, and more are refused', () => {
  const names = create({ zones: 3000 }).zones.map(({ name }) => name);
  expect(new Set(names).size).toBe(3000);
  expect(names.filter((name) => !/\.(example|test)$/.test(name))).toEqual([
    'example.com',
    'example.net',
    'example.org',
  ]);
  expect(names.at(-1)).toBe('example.org');
  expect(() => create({ zones: 3001 })).toThrow('0 to 3000');
});

test('the zones are mixed', () => {
  const { zones } = create();
  expect(kinds(zones.map(({ plan }) => plan))).toEqual(['business', 'enterprise', 'free', 'pro']);
  expect(kinds(zones.map((zone) => (zone.paused ? 'paused' : zone.status)))).toEqual(['active', 'paused', 'pending']);
  expect(kinds(zones.map(({ settings }) => settings.ssl.value))).toEqual(['flexible', 'full', 'off', 'strict']);

  const packs = zones.flatMap(({ certificatePacks }) => certificatePacks);
  const statuses = ['active', 'expired', 'pending_validation', 'validation_timed_out'];
  expect(kinds(packs.map(({ status }) => status))).toEqual(statuses);
  const uploaded = zones[0].customCertificates[0];
  expect(Math.floor((Date.parse(uploaded.expires_on) - NOW) / (24 * HOUR))).toBe(18);
});

test('a few zones that receive mail have each mistake in their records', () => {
  const zones = create().zones.filter(({ records }) => records.some(({ type }) => type === 'MX'));
  const names = new Set(zones.flatMap(({ records }) => records.map(({ name }) => name)));
  const count = (test) => zones.filter(({ records }) => test(records)).length;
  const spf = (records) => records.filter(({ content }) => content.startsWith('"v=spf1'));
  const isDangling = ({ type, content }) =>
    type === 'CNAME' && /^(campaign|helpdesk)/.test(content) && !names.has(content);
  const isExposed = (records) =>
    records.some((one) => one.proxied && records.some(({ proxied, content }) => !proxied && content === one.content));

  expect(count((records) => spf(records).length === 0)).toBe(3);
  expect(count((records) => spf(records).length === 2)).toBe(3);
  expect(count((records) => spf(records)[0]?.content.includes('+all'))).toBe(2);
  expect(count((records) => !records.some(({ name }) => name.startsWith('_dmarc.')))).toBe(3);
  expect(count((records) => records.some(isDangling))).toBe(3);
  expect(count(isExposed)).toBe(4);
});

test('every address is from a documentation range', () => {
  const account = create();
  const addresses = account.zones.flatMap(({ records }) => records.filter(({ type }) => /^A+$/.test(type)));
  const documentation = /^(192\.0\.2\.|198\.51\.100\.|203\.0\.113\.|2001:db8:)/;
  expect(addresses.filter(({ content }) => !documentation.test(content))).toEqual([]);
  expect(addresses.filter(({ content }) => content === '203.0.113.7').length).toBeGreaterThan(3);
  expect(account.zone('many-records.example').records).toHaveLength(600);
});
