import {
  checkByListing,
  connectTelemetry,
  defineReader,
  instantQuery,
  labelQueries,
  listNames,
  rangeQuery,
  type Dialect,
  type Reader,
  type ReaderOptions,
} from '#libs/sources/kit';
import { catalog, LokiPolicy } from '../catalog/index.ts';
import { logQuery } from './logs.ts';

const dialect: Dialect = {
  source: 'loki',
  root: '/loki/api/v1',
  selectorParam: 'query',
  hasInstantSelectors: false,
  time: (seconds) => `${seconds}000000000`,
  bounds: () => ({}),
  // Loki puts points at multiples of the step, and each point covers the step before it. So the window is widened to
  // whole steps.
  grid(from, to, step) {
    const first = Math.floor(from / step) * step;
    return { from: first, start: first + step, end: Math.ceil(to / step) * step };
  },
};

/** Labels whose values name parts of a system and never people, the most useful first. */
const SERVICE_LABELS = ['service_name', 'level', 'app', 'service', 'namespace', 'container', 'job', 'component', 'env'];
const MAX_LABELS_WITH_VALUES = 4;

export function createReader({ instances, policy }: Pick<ReaderOptions, 'instances' | 'policy'>): Reader {
  const limits = LokiPolicy.parse(policy ?? {});
  const connect = connectTelemetry(catalog.name, limits, (client) => ({
    logs: logQuery(client, dialect),
    query: instantQuery(client, dialect),
    range: rangeQuery(client, dialect),
    ...labelQueries(client, dialect),
  }));
  return defineReader({ catalog, instances, limits, connect, describe });
}

async function describe(loki: ReturnType<typeof labelQueries>): Promise<string[]> {
  const labels = (await loki.labels()).values.filter((name) => !name.startsWith('__'));
  const chosen = SERVICE_LABELS.filter((name) => labels.includes(name)).slice(0, MAX_LABELS_WITH_VALUES);
  const values = chosen.map(async (name, at) => listNames(name, (await loki.values(name)).values, at === 0 ? 200 : 85));
  return [listNames('Loki labels', labels, 140), ...(await Promise.all(values))];
}

export const check = checkByListing(catalog, createReader, {
  call: 'labels',
  noun: 'label',
  whenEmpty: 'Check LOKI_TENANT, and that logs have arrived lately.',
});
