import type { instantQuery, labelQueries, rangeQuery } from '#libs/sources/kit';

type Discovery = ReturnType<typeof labelQueries>;

/** The `prometheus` global of a program. Recipes call the same functions. */
export type PrometheusApi = Discovery & {
  query: ReturnType<typeof instantQuery>;
  range: ReturnType<typeof rangeQuery>;
  metrics: Discovery['values'];
};
