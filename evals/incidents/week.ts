// The looks of an anomaly watch at one simulated zone. A week of real looks at twenty zones would take hours. So the
// zone's series are read once, and the first look's own judge tries each instant on them. Only where that finds anything
// is the real look made, through the API.
import { applyScenario, drawScenario, seededRandom, type Scenario } from '#demo';
import { OpsError } from '#libs/base';
import { emptyEvidence, type Form } from '#libs/messages';
import type { Others } from '#libs/sources/kit';
import { examinable } from '../../libs/sources/cloudflare/catalog/forms/reports/first-look/examine.ts';
import { readFirstLook } from '../../libs/sources/cloudflare/catalog/forms/reports/first-look/read.ts';
import { CLOSE, DAY, floorTo, frameOf, HOUR, MINUTE, startsOf } from '../../libs/sources/kit/first-look/frame.ts';
import { isAbnormal, judge } from '../../libs/sources/kit/first-look/judge.ts';
import { openReading } from '../../libs/sources/kit/first-look/reading.ts';
import { requestSeries, type Interval, type Series } from '../../libs/sources/kit/first-look/series.ts';
import type { Result } from '../../services/ingest/watches/judging/judge.ts';
import type { SimulatedAccount } from './account.ts';

export const START = Date.parse('2026-11-02T00:00:00Z');
export const EVERY_MS = 5 * MINUTE;

const NO_OTHERS: Others = {
  changes: async () => ({ entries: [], unread: [] }),
  writes: async () => [],
  records: async () => ({ signals: [], mitigations: [], unread: [] }),
  runbook: async () => undefined,
};

export interface TimedLook extends Result {
  at: number;
  calls: number;
}

/** Draws a zone as the other evals do: two in three have one incident, here at any time of the days. */
export function drawZone(seed: number, days: number): Scenario {
  const random = seededRandom('week', seed);
  const scenario = drawScenario(seed, START + 6 * HOUR + Math.floor(random() * (days * DAY - 9 * HOUR)));
  const [{ truth }, incident] = [scenario, scenario.episodes.at(-1)];
  if (truth && incident) truth.end = incident.end ??= truth.onset + Math.round(20 + 100 * random()) * MINUTE;
  return { ...scenario, thinning: [{ before: START - 7 * DAY - 4 * HOUR, rowsPerMinute: 2 }] };
}

export async function realLook(account: SimulatedAccount, form: Form, at: number): Promise<TimedLook> {
  const { data, answer } = await readFirstLook(account.at(at), form, NO_OTHERS);
  const calls = account.demo.requests.filter(({ path }) => path.endsWith('/graphql')).length;
  return { id: String(at), at, calls, data, answer, evidence: emptyEvidence('') };
}

/** `form` has a window of `windowMs`. A look that finds nothing is given as the zone's first such look was. */
export async function* looksAt(
  account: SimulatedAccount,
  scenario: Scenario,
  days: number,
  form: Form,
  windowMs: number,
): AsyncGenerator<TimedLook> {
  applyScenario(account.demo.account, scenario);
  const end = START + days * DAY;
  const api = account.at(end + HOUR);
  const source = examinable(api, [{ ...(await api.zone(scenario.zone)), hosts: [] }]);
  const symptoms = Object.entries(source.symptoms);
  const intervals = symptoms.map(() => new Map<number, Interval | undefined>());

  const frameAt = (at: number): ReturnType<typeof frameOf> =>
    frameOf({ from: at - windowMs, to: at }, at, source, CLOSE);
  const instants = startsOf({ from: START, to: end }, EVERY_MS);
  const pieces = new Set(
    instants
      .flatMap((at) => frameAt(at).spans.flatMap(({ from, to }) => [from, to - 1]))
      .map((time) => floorTo(time, 12 * HOUR)),
  );
  for (const from of pieces) {
    const span = { from, to: from + 12 * HOUR };
    const request = requestSeries(source, Object.values(source.symptoms), { spans: [span], grain: MINUTE });
    const results = await openReading(source.open(scenario.zone), source, api.run.signal).read(request.queries);
    for (const [index, [, symptom]] of symptoms.entries()) {
      const series = request.seriesOf(results, symptom);
      if (series instanceof OpsError) throw series;
      for (const start of startsOf(span, MINUTE)) intervals[index]?.set(start, series(start));
    }
  }

  let quiet: TimedLook | undefined;
  let lastFound = -Infinity;
  for (const at of instants) {
    const frame = frameAt(at);
    const isFound = symptoms.some(([name, symptom], index) => {
      const series = asSeenAt(at, (start) => intervals[index]?.get(start), scenario.life.arrivalMs, !!symptom.per);
      return isAbnormal(judge(name, symptom, frame, series));
    });
    if (isFound) lastFound = at;
    // The look after a finding is real too, since the late minutes are only estimated here.
    const look =
      at - lastFound <= EVERY_MS || !quiet ? await realLook(account, form, at) : { ...quiet, id: String(at), at };
    if ((look.data as { verdict: string }).verdict !== 'abnormal') quiet = look;
    yield look;
  }
}

/** Takes out of the last minutes the share of their requests that has not arrived yet. */
function asSeenAt(at: number, series: Series, arrivalMs: number, isRatio: boolean): Series {
  return (start) => {
    const interval = series(start);
    const share = Math.min(1, (at - start - MINUTE / 2) / arrivalMs);
    if (!interval || share === 1) return interval;
    return {
      bad: interval.bad * share,
      total: interval.total * (isRatio ? share : 1),
      samples: interval.samples * share,
    };
  };
}
