// What a first look examines in a zone's traffic.
import type { Symptom } from '#libs/sources/kit';
import { COUNT } from '../../datasets/declaration.ts';
import { trafficMeasures } from '../../datasets/traffic-measures.ts';

/** A narrow field comes before the wider ones that it implies, as a path does before its host. */
const AT_EDGE = ['path', 'host', 'ip', 'asn', 'country', 'dataCentre', 'userAgent'];
const AT_ORIGIN = [...AT_EDGE, 'originIp'];

function figure(measure: string, unit: Symptom['unit']): Pick<Symptom, 'of' | 'per' | 'unit'> {
  const { of, per } = trafficMeasures[measure] ?? {};
  if (!of || !per) throw new Error(`${measure} is no share or mean`);
  return { of, per, unit };
}

export const symptoms = {
  errors: {
    ...figure('errorRate', 'percent'),
    direction: 'up',
    least: { times: 1.5, difference: 0.5 },
    gravity: 10,
    dimensions: AT_ORIGIN,
    split: ['status', 'originStatus'],
    follows: ['surge', 'drop', 'cache'],
  },
  surge: {
    of: COUNT,
    unit: 'perMinute',
    direction: 'up',
    least: { times: 1.6 },
    gravity: 0.5,
    dimensions: [...AT_EDGE, 'status'],
    follows: ['blocks'],
  },
  drop: {
    of: COUNT,
    unit: 'perMinute',
    direction: 'down',
    least: { times: 1.45 },
    gravity: 3,
    dimensions: AT_EDGE,
  },
  latency: {
    ...figure('originTime', 'ms'),
    direction: 'up',
    least: { times: 1.5, difference: 30 },
    gravity: 2,
    dimensions: AT_ORIGIN,
    follows: ['surge', 'drop', 'cache', 'blocks', 'errors'],
  },
  cache: {
    ...figure('hitRatio', 'percent'),
    direction: 'down',
    least: { times: 1.2, difference: 5 },
    gravity: 0.5,
    dimensions: AT_EDGE,
    follows: ['surge', 'drop', 'blocks'],
  },
  blocks: {
    ...figure('blockRate', 'percent'),
    direction: 'up',
    least: { times: 1.5, difference: 2 },
    gravity: 2,
    dimensions: AT_EDGE,
    follows: ['drop'],
  },
} satisfies Record<string, Symptom>;
