import {
  checkByListing,
  connectTelemetry,
  defineReader,
  instantQuery,
  labelQueries,
  rangeQuery,
  type Dialect,
  type Reader,
  type ReaderOptions,
  type TelemetryClient,
} from '#libs/sources/kit';
import type { PrometheusApi } from '../catalog/api.ts';
import { catalog, PrometheusPolicy } from '../catalog/index.ts';
import { describe } from './describe.ts';

export function createReader({ instances, policy }: Pick<ReaderOptions, 'instances' | 'policy'>): Reader {
  const limits = PrometheusPolicy.parse(policy ?? {});
  const connect = connectTelemetry(catalog.name, limits, openApi);
  return defineReader({ catalog, instances, limits, connect, describe });
}

function openApi(client: TelemetryClient): PrometheusApi {
  const dialect: Dialect = {
    source: 'prometheus',
    root: '/api/v1',
    selectorParam: 'match[]',
    hasInstantSelectors: true,
    time: String,
    bounds: (limit) => ({ limit, timeout: client.policy.timeoutSeconds }),
    // Steps are counted back from the end of the window, so that the last point is the latest value.
    grid: (from, to, step) => ({ from, start: from + ((to - from) % step), end: to }),
  };
  const discovery = labelQueries(client, dialect);
  return {
    query: instantQuery(client, dialect),
    range: rangeQuery(client, dialect),
    metrics: (...args) => discovery.values('__name__', ...args),
    ...discovery,
  };
}

export const check = checkByListing(catalog, createReader, {
  call: 'labels',
  noun: 'label',
  whenEmpty: 'Check PROMETHEUS_TENANT, and that it has scraped anything lately.',
});
