import { expect, test } from 'vitest';
import { useMitigations } from '#test/cloudflare/mitigations';
import { mitigationOffers } from './offers.ts';

const start = useMitigations();
const surge = (where, more = {}) => ({
  member: 'example.com',
  symptom: 'surge',
  end: null,
  usual: 100,
  within: { usual: 0 },
  where,
  ...more,
});
const LIMIT = 'Limit each address to 20 requests per 10 seconds at /login on';

test('a first look offers what fits where a flood is, and every offer gets the card that it names', async () => {
  const { api, plan, inspect } = await start();
  const zones = await api.directory();
  const cases = [
    [surge({ ip: '203.0.113.45' }), ['Block 203.0.113.45 on example.com']],
    [surge({ asn: '64496' }, { within: { usual: 30 } }), ['Challenge AS64496 on example.com']],
    [
      surge({ userAgent: 'a") or true', path: '/login', host: 'www.example.com' }),
      ['Block user agents containing “a") or true” at /login on www.example.com', `${LIMIT} www.example.com`],
    ],
    [surge({ path: '/login', host: 'www.example.net' }, { member: 'example.net' }), [`${LIMIT} example.net`]],
    [surge({ path: '/', userAgent: '', dataCentre: 'ICN' }), ['Turn on Under Attack mode on example.com']],
    [surge({ ip: '203.0.113.45' }, { end: '2026-11-03T09:00:00Z' }), []],
    [surge({ ip: '203.0.113.45' }, { symptom: 'errors' }), []],
    [surge({ ip: '203.0.113.45' }, { symptom: 'blocks' }), []],
  ];
  for (const [finding, titles] of cases) {
    const offers = mitigationOffers({ findings: [finding], states: [] }, zones, 'en');
    expect(offers.map(({ text }) => text)).toEqual(titles);
    for (const { recipe, action, text } of offers) {
      const [step] = await plan(recipe.name, recipe.params);
      expect([step.action, (await inspect(step)).preview.title.en]).toEqual([action, text]);
    }
  }
});

test('a flood that the firewall partly stops gets an offer too', () => {
  const findings = [surge({ asn: '65549' }, { symptom: 'blocks', within: { usual: 30 } })];
  const states = [{ member: 'example.com', symptom: 'surge', state: 'abnormal' }];
  expect(mitigationOffers({ findings, states }, [{ id: 'z', name: 'example.com' }], 'ko')).toMatchObject([
    { label: 'example.com에서 AS65549 차단' },
  ]);
});
