import {
  connectTelemetry,
  defineReader,
  instantQuery,
  labelQueries,
  listing,
  rangeQuery,
  type Reader,
  type ReaderOptions,
} from '#libs/sources/kit';
import { catalog, LokiPolicy } from '../catalog/index.ts';
import { dialect } from './dialect.ts';
import { logQuery } from './logs.ts';

/** Labels whose values name parts of a system and never people, the most useful first. */
const SERVICE_LABELS = ['service_name', 'level', 'app', 'service', 'namespace', 'container', 'job', 'component', 'env'];
const MAX_LABELS_WITH_VALUES = 4;

export function createReader({ instances, policy }: Pick<ReaderOptions, 'instances' | 'policy'>): Reader {
  const limits = LokiPolicy.parse(policy ?? {});
  const connect = connectTelemetry(catalog.name, limits, (visit) => ({
    logs: logQuery(visit),
    query: instantQuery(visit, dialect),
    range: rangeQuery(visit, dialect),
    ...labelQueries(visit, dialect),
  }));
  return defineReader({ catalog, instances, limits, connect, describe });
}

async function describe(loki: ReturnType<typeof labelQueries>): Promise<string[]> {
  const labels = (await loki.labels()).values.filter((name) => !name.startsWith('__'));
  const chosen = SERVICE_LABELS.filter((name) => labels.includes(name)).slice(0, MAX_LABELS_WITH_VALUES);
  const values = chosen.map(async (name, at) => listing(name, (await loki.values(name)).values, at === 0 ? 200 : 85));
  return [listing('Loki labels', labels, 140), ...(await Promise.all(values))];
}
