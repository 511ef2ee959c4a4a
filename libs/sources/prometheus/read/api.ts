import { instantQuery, labelQueries, rangeQuery, type Dialect, type TelemetryVisit } from '#libs/sources/kit';

type Discovery = ReturnType<typeof labelQueries>;

/** The `prometheus` global of a program. */
export type PrometheusApi = Discovery & {
  query: ReturnType<typeof instantQuery>;
  range: ReturnType<typeof rangeQuery>;
  metrics: Discovery['values'];
};

export function openApi(visit: TelemetryVisit): PrometheusApi {
  const dialect: Dialect = {
    source: 'prometheus',
    root: '/api/v1',
    selectorParam: 'match[]',
    hasInstantSelectors: true,
    time: String,
    bounds: (limit) => ({ limit, timeout: visit.policy.timeoutSeconds }),
    // Counted back from the end, so that the last point is the latest value.
    grid: (from, to, step) => ({ from, start: from + ((to - from) % step), end: to }),
  };
  const discovery = labelQueries(visit, dialect);
  return {
    query: instantQuery(visit, dialect),
    range: rangeQuery(visit, dialect),
    metrics: (...args) => discovery.values('__name__', ...args),
    ...discovery,
  };
}
