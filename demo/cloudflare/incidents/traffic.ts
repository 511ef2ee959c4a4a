// Turns a scenario into a zone's sampled requests, minute by minute.
import { LRUCache } from 'lru-cache';
import type { Account } from '../account/account.ts';
import { hourStarts, within } from '../analytics/timeline.ts';
import { trafficRow, type Exchange, type TrafficRow } from '../analytics/traffic-row.ts';
import { replaceTraffic, type Traffic } from '../analytics/traffic.ts';
import { logNormal, poisson } from '../../synthetic/distributions.ts';
import { seededId, seededRandom, type Random } from '../../synthetic/random.ts';
import { DAY, HOUR, MINUTE } from '../../synthetic/time.ts';
import { affected, blocked, probe, visitsOf, type DrawExchange } from './exchanges.ts';
import { populationOf } from './population.ts';
import type { Scenario } from './scenario.ts';
import { rhythm, strength, wander } from './volume.ts';

/** As Cloudflare does, the demo samples a busy minute more thinly: its interval doubles until this few rows are left. */
const MAX_ROWS_PER_MINUTE = 240;

/** The latest hours of all scenarios. It holds about three days of a busy zone. */
const recent = new LRUCache<string, TrafficRow[]>({ maxSize: 200_000, sizeCalculation: (rows) => rows.length + 1 });

/** Makes a function that generates the rows of the minute that starts at a given time, oldest first. */
function minutesOf(scenario: Scenario): (minute: number, random: Random) => TrafficRow[] {
  const { seed, life, episodes, thinning, failedAt } = scenario;
  const population = populationOf(scenario);
  const visit = visitsOf(population, {});
  const ordinary: DrawExchange = (random, health) =>
    random() < life.probeRate ? probe(random, scenario, health) : visit(random, health);
  const additions = episodes.flatMap((episode) => {
    const { effect, slice } = episode;
    if (effect.kind !== 'add') return [];
    const [inSlice, { times, blockedBy }] = [visitsOf(population, slice), effect];
    const draw: DrawExchange = blockedBy ? (random, health) => blocked(inSlice(random, health), blockedBy) : inSlice;
    return [{ episode, times, draw }];
  });
  const byDay = wander(`${seed}/volume`, DAY, life.drift);
  const byHour = wander(`${seed}/volume`, HOUR, life.noise / 3);
  const errors = wander(`${seed}/errors`, 3 * HOUR, 0.12);
  const slowness = wander(`${seed}/latency`, 3 * HOUR, 0.08);

  return (minute, random) => {
    const usual = life.requestsPerMinute * rhythm(life, minute) * byDay(minute) * byHour(minute);
    const health = {
      errorRate: life.errorRate * errors(minute) * logNormal(random, 2 * life.noise),
      originMs: life.originMs * slowness(minute) * logNormal(random, life.noise),
      originSpread: life.originSpread,
    };
    const sources = [
      { times: 1, draw: ordinary },
      ...additions.map(({ episode, times, draw }) => ({ times: times * strength(episode, minute), draw })),
    ]
      .filter(({ times }) => times > 0)
      .map(({ times, draw }) => ({ requests: times * usual * logNormal(random, life.noise), draw }));
    const active = episodes.filter((episode) => strength(episode, minute) > 0);

    const expected = sources.reduce((sum, { requests }) => sum + requests, 0);
    const mostRows = thinning.find(({ before }) => minute < before)?.rowsPerMinute ?? MAX_ROWS_PER_MINUTE;
    let count = life.sampleInterval;
    while (expected / count > mostRows) count *= 2;

    const rows: TrafficRow[] = [];
    const record = (exchange: Exchange): void => {
      const time = minute + Math.floor(random() * MINUTE);
      rows.push(trafficRow({ time, count, arrivesAt: time + Math.floor(random() * life.arrivalMs) }, exchange, random));
    };
    for (const { requests, draw } of sources) {
      for (let left = poisson(random, requests / count); left > 0; left--) {
        let exchange: Exchange | undefined = draw(random, health);
        for (const episode of active) exchange &&= affected(exchange, episode, strength(episode, minute), random);
        if (exchange) record(exchange);
      }
    }
    if (minute === failedAt) record({ ...visit(random, health), cacheStatus: 'dynamic', status: 500 });
    return rows.sort((left, right) => left.time - right.time);
  };
}

export function trafficOf(scenario: Scenario): Traffic {
  const key = seededId(JSON.stringify(scenario));
  let rowsForMinute: ReturnType<typeof minutesOf> | undefined;

  function rowsForHour(hour: number): TrafficRow[] {
    const cached = recent.get(`${key}/${hour}`);
    if (cached !== undefined) return cached;
    rowsForMinute ??= minutesOf(scenario);
    const random = seededRandom('scenario', scenario.seed, hour);
    const rows: TrafficRow[] = [];
    for (let minute = hour; minute < hour + HOUR; minute += MINUTE) rows.push(...rowsForMinute(minute, random));
    recent.set(`${key}/${hour}`, rows);
    return rows;
  }

  return (window) => {
    const rows: TrafficRow[] = [];
    for (const hour of hourStarts(window)) rows.push(...rowsForHour(hour));
    return rows.filter(within(window));
  };
}

/** Gives the scenario's zone its traffic, in place of what it had. The zone's firewall events and rollups follow. */
export function applyScenario(account: Account, scenario: Scenario): void {
  const zone = account.zone(scenario.zone);
  zone.requestsPerHour = Math.ceil(scenario.life.requestsPerMinute * 60);
  replaceTraffic(zone, trafficOf(structuredClone(scenario)));
}
