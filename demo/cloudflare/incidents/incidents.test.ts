import { expect, test } from 'vitest';
import { applyScenario, drawScenario, trafficRows } from '#demo';
import { HOUR, iso, NOW, open } from '#test/cloudflare/demo-client';
import { amounts } from '#test/cloudflare/symptoms';
import { trafficOf } from './traffic.ts';

const MINUTE = 60_000;
const total = (rows) => rows.reduce((sum, { count }) => sum + count, 0);

function firstWhere(test, options) {
  for (let seed = 0; ; seed++) {
    const scenario = drawScenario(seed, NOW, options);
    if (test(scenario)) return scenario;
  }
}

test('a seed fixes a scenario, which is plain data', () => {
  const scenario = drawScenario(5, NOW, { symptom: 'errors' });
  expect(JSON.parse(JSON.stringify(scenario))).toEqual(drawScenario(5, NOW, { symptom: 'errors' }));
  expect(drawScenario(6, NOW, { symptom: 'errors' }).life).not.toEqual(scenario.life);
});

test.each(['errors', 'surge', 'drop', 'latency', 'cache', 'blocks'])(
  'the truth about %s holds in the rows',
  (symptom) => {
    const scenario = firstWhere(({ truth }) => truth.end && Object.keys(truth.slice).length > 0, { symptom });
    const { truth, episodes } = scenario;
    const [actual, calm] = [trafficOf(scenario), trafficOf({ ...scenario, episodes: episodes.slice(0, -1) })];
    const excess = (since) => {
      const [is, was] = [actual, calm].map((read) => amounts(read({ since, until: since + 15 * MINUTE }), truth));
      return { inside: is.inside - was.inside, outside: is.outside - was.outside };
    };

    const during = excess(truth.end - 15 * MINUTE);
    expect(excess(truth.onset - 15 * MINUTE)).toEqual({ inside: 0, outside: 0 });
    expect(Math.abs(during.outside)).toBeLessThan(during.inside / 3);
    expect(Math.abs(excess(truth.end).inside)).toBeLessThan(during.inside / 3);
  },
);

test('a daily peak was there on earlier days too', () => {
  const scenario = firstWhere(({ lookalike }) => lookalike === 'daily peak', { symptom: 'none' });
  const [{ onset }] = scenario.episodes;
  const requests = (since) => total(trafficOf(scenario)({ since, until: since + 10 * MINUTE }));
  for (const start of [onset, onset - 72 * HOUR]) {
    expect(requests(start + 10 * MINUTE)).toBeGreaterThan(1.5 * requests(start - 10 * MINUTE));
  }
});

test("the API's traffic, firewall events and rollups agree, and its last minute is incomplete", async () => {
  const { account, graphql } = await open({ zones: 1 });
  const scenario = firstWhere(({ truth }) => truth.onset < NOW - 2 * HOUR && !truth.end, { symptom: 'blocks' });
  applyScenario(account, { ...scenario, life: { ...scenario.life, arrivalMs: 3 * MINUTE } });
  const zone = account.zone('example.com');
  const hour = { since: Date.parse('2026-09-15T09:00:00Z'), until: Date.parse('2026-09-15T10:00:00Z') };
  const period = `datetime_geq: "${iso(hour.since)}", datetime_lt: "${iso(hour.until)}"`;
  const { data } = await graphql(`{ viewer { zones(filter: { zoneTag: "${zone.id}" }) {
    origins: httpRequestsAdaptiveGroups(limit: 9, filter: { ${period} }) {
      count dimensions { originIP } sum { originResponseDurationMs }
    }
    rollup: httpRequests1hGroups(limit: 1, filter: { ${period} }) { sum { requests } }
    blocks: firewallEventsAdaptiveGroups(limit: 1, filter: { ${period}, action: "block" }) { count }
    last: httpRequestsAdaptiveGroups(limit: 1, filter: { datetime_geq: "${iso(NOW - MINUTE)}" }) { count }
  } } }`);
  const [{ origins, rollup, blocks, last }] = data.viewer.zones;

  const rows = trafficRows(zone, hour);
  expect([total(origins), rollup[0].sum.requests]).toEqual([total(rows), total(rows)]);
  expect(total(blocks)).toBe(total(rows.filter(({ securityAction }) => securityAction === 'block')));
  const idle = origins.filter(({ sum }) => sum.originResponseDurationMs === 0);
  expect(idle.map(({ dimensions }) => dimensions.originIP)).toEqual(['']);
  expect(total(last)).toBeLessThan(total(trafficRows(zone, { since: NOW - MINUTE, until: NOW })) / 2);
});
