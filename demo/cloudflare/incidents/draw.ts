import { logUniform, uniform } from '../../synthetic/distributions.ts';
import { between, pick, seededRandom, weighted, type Random } from '../../synthetic/random.ts';
import { DAY, MINUTE, SECOND, floorTo } from '../../synthetic/time.ts';
import { FAULTS } from './faults.ts';
import { populationOf } from './population.ts';
import type { Episode, Life, Lookalike, Scenario, Symptom } from './scenario.ts';
import { rhythm } from './volume.ts';

export interface DrawOptions {
  /** The name of the zone. The default is example.com, whose plan has every field. */
  zone?: string;
  /** The incident's symptom, or `none` for a quiet zone. Left to chance, one zone in three is quiet. */
  symptom?: Symptom | 'none';
}

const SYMPTOMS = weighted(
  [7, 'none'],
  [4, 'errors'],
  [2, 'surge'],
  [2, 'drop'],
  [2, 'latency'],
  [2, 'cache'],
  [2, 'blocks'],
);
const IN_QUIET_ZONES = weighted(
  [4, undefined],
  [2, 'nightly batch'],
  [1, 'daily peak'],
  [1, 'many errors'],
  [1, 'one failed request'],
  [1, 'late data'],
);
const BESIDE_INCIDENTS = weighted([12, undefined], [1, 'nightly batch'], [1, 'daily peak'], [1, 'many errors']);

const [A, B, C, D] = ['192.0.2.10', '192.0.2.11', '203.0.113.7', '203.0.113.8'];
const ORIGINS = { '': [A, B], 'www.': [A, B], 'app.': [B, C], 'api.': [C, D], 'static.': [A, D] };

/** A zone with an incident has at least this many rows a minute at the onset, or nobody could tell when that was. */
const MIN_ROWS_AT_ONSET = 30;

function drawLife(random: Random, requestsPerMinute: number): Life {
  return {
    requestsPerMinute,
    sampleInterval: Math.ceil(requestsPerMinute / uniform(random, 30, 60)),
    peakHour: uniform(random, 0, 24),
    rhythmDepth: uniform(random, 0, 0.75),
    drift: uniform(random, 0.02, 0.12),
    noise: uniform(random, 0.03, 0.2),
    errorRate: logUniform(random, 0.0005, 0.03),
    probeRate: logUniform(random, 0.002, 0.05),
    originMs: logUniform(random, 40, 600),
    originSpread: uniform(random, 0.5, 1.1),
    arrivalMs: between(random, 0, 60) * SECOND,
    origins: ORIGINS,
  };
}

/** Draws when an episode began, between five minutes and five hours ago, and whether it has ended. */
function drawTimes(random: Random, now: number): Pick<Episode, 'onset' | 'rampMs' | 'end'> {
  const age = Math.round(logUniform(random, 5, 300));
  const onset = now - age * MINUTE;
  const rampMs = age >= 15 && random() < 0.3 ? between(random, 2, 8) * MINUTE : 0;
  if (age < 30 || random() < 0.55) return { onset, rampMs };
  return { onset, rampMs, end: onset + between(random, 15, age - 10) * MINUTE };
}

/** Draws something that happens every day, and did in the last hours. It would be an incident on any other zone. */
function drawHabit(random: Random, scenario: Scenario, now: number): Episode {
  const { onset } = drawTimes(random, now);
  const times = { onset, end: onset + between(random, 20, 120) * MINUTE, daily: true };
  if (scenario.lookalike === 'daily peak') {
    return { ...times, rampMs: 10 * MINUTE, slice: {}, effect: { kind: 'add', times: uniform(random, 1, 3) } };
  }
  const symptom = pick(random, ['surge', 'surge', 'latency', 'errors'] as const);
  const { effect, slice } = FAULTS[symptom]({ random, life: scenario.life, population: populationOf(scenario) });
  return { ...times, rampMs: 0, slice, effect };
}

function addLookalike(random: Random, scenario: Scenario, lookalike: Lookalike, now: number): void {
  const { life } = scenario;
  scenario.lookalike = lookalike;
  if (lookalike === 'many errors') life.errorRate = uniform(random, 0.08, 0.3);
  else if (lookalike === 'late data') life.arrivalMs = between(random, 2, 5) * MINUTE;
  else if (lookalike === 'one failed request') {
    Object.assign(life, { requestsPerMinute: logUniform(random, 0.02, 1), sampleInterval: 1, errorRate: 0 });
    scenario.failedAt = now - between(random, 2, 30) * MINUTE;
  } else scenario.episodes.push(drawHabit(random, scenario, now));
}

function addIncident(random: Random, scenario: Scenario, symptom: Symptom, now: number): void {
  const { life, episodes } = scenario;
  const { rampMs, ...times } = drawTimes(random, now);
  // A habit moves to another time of day, where it cannot hide the incident.
  for (const habit of episodes) {
    const shift = between(random, 8, 14) * 60 * MINUTE;
    Object.assign(habit, { onset: habit.onset - shift, end: (habit.end ?? now) - shift });
  }
  const mostInterval = (life.requestsPerMinute * rhythm(life, times.onset)) / MIN_ROWS_AT_ONSET;
  life.sampleInterval = Math.max(1, Math.min(life.sampleInterval, Math.floor(mostInterval)));
  life.requestsPerMinute /= Math.min(1, mostInterval);

  const { effect, slice, implied, side } = FAULTS[symptom]({ random, life, population: populationOf(scenario) });
  episodes.push({ ...times, rampMs, effect, slice });
  scenario.truth = { symptom, ...times, slice, implied, ...(side && { side }) };
}

/** Draws a zone's normal life, with one incident in the hours before `now` or with none. */
export function drawScenario(seed: number | string, now: number, options: DrawOptions = {}): Scenario {
  const random = seededRandom('scenario', seed);
  const minute = floorTo(now, MINUTE);
  const drawn = pick(random, SYMPTOMS);
  const { zone = 'example.com', symptom = drawn } = options;
  const isQuiet = symptom === 'none';
  const life = drawLife(random, logUniform(random, isQuiet ? 1 : 30, 100_000));
  const thinning = [{ before: minute - 8 * DAY, rowsPerMinute: 2 }];
  const scenario: Scenario = { seed, zone, life, episodes: [], thinning };

  const lookalike = pick(random, isQuiet ? IN_QUIET_ZONES : BESIDE_INCIDENTS);
  if (lookalike) addLookalike(random, scenario, lookalike, minute);
  if (!isQuiet) addIncident(random, scenario, symptom, minute);
  return scenario;
}
