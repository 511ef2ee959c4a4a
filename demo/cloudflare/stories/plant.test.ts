import { expect, test } from 'vitest';
import { plantStories, trafficRows } from '#demo';
import { HOUR, iso, NOW, open } from '#test/cloudflare/demo-client';
import { amounts } from '#test/cloudflare/symptoms';
import { createAccount } from '../account/account.ts';

const MINUTE = 60_000;
const create = () => createAccount({ seed: 1, zones: 20 }, [], NOW);

test('each incident begins at its onset, in its slice', () => {
  const account = create();
  const incidents = plantStories(account, NOW).filter(({ truth }) => truth);
  expect(incidents.map(({ zone, truth }) => `${zone} ${truth.symptom}`)).toEqual([
    'example.com errors',
    'indigo-cloud.test errors',
    'kite-foods.example surge',
    'delta-games.example cache',
  ]);
  for (const { zone, truth } of incidents) {
    const [before, after] = [truth.onset - 20 * MINUTE, truth.onset].map((since) =>
      amounts(trafficRows(account.zone(zone), { since, until: since + 20 * MINUTE }), truth),
    );
    expect(after.inside - before.inside, zone).toBeGreaterThan(3 * Math.abs(after.outside - before.outside));
  }
});

test('the API shows the changes that came minutes before the onsets', async () => {
  const { account, get, accountPath, zonePath } = await open({ zones: 20 });
  const [errors, , , origin, , , cache] = plantStories(account, NOW).map(({ truth }) => truth);
  const changes = async (zone) =>
    (await get(`${accountPath}/logs/audit?since=${iso(NOW - 2 * HOUR)}&before=${iso(NOW)}&zone_name=${zone}`)).result;

  const { deployments } = (await get(`${accountPath}/workers/scripts/api-gateway/deployments`)).result;
  expect(Date.parse(deployments[0].created_on)).toBe(errors.onset - 3 * MINUTE);
  expect(await changes('indigo-cloud.test')).toMatchObject([
    { action: { type: 'delete', time: iso(origin.end - MINUTE) } },
    { action: { time: iso(origin.onset - 2 * MINUTE) }, resource: { response: { content: origin.slice.originIp } } },
  ]);
  const rules = await get(`${zonePath('delta-games.example')}/rulesets/phases/http_request_cache_settings/entrypoint`);
  expect(rules.result.rules.at(-1).expression).toContain(cache.slice.host);
  expect(await changes('delta-games.example')).toMatchObject([{ action: { time: iso(cache.onset - MINUTE) } }]);
});

test('planting again moves the stories, and leaves nothing of the earlier ones', () => {
  const [moved, fresh] = [create(), create()];
  plantStories(moved, NOW);
  for (const account of [moved, fresh]) plantStories(account, NOW + HOUR);
  const state = ({ auditLog, workers, zone }) => [auditLog, workers, zone('delta-games.example').rulesets];
  expect(state(moved)).toEqual(state(fresh));
});
