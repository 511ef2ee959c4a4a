/** The figures of usage, each over a `range` such as `24h`, so that every surface counts them alike. */
export const USAGE = {
  tokens: (range: string) => `sum by (service) (sum_over_time({kind="model"} | unwrap tokens [${range}]))`,
  modelCalls: (range: string) => `sum by (service) (count_over_time({kind="model"} [${range}]))`,
  answersByRoute: (range: string) => `sum by (route) (count_over_time({kind="outcome", status="answered"} [${range}]))`,
  /** In milliseconds, by route. */
  latency: (range: string, quantile: number) =>
    `quantile_over_time(${quantile}, {kind="outcome", status="answered"} | unwrap ms [${range}]) by (route)`,
  /** The questions that no recipe covered, most frequent first. */
  uncovered: (range: string, count: number) =>
    `topk(${count}, sum by (question) (count_over_time({kind="outcome", covered="false"} | json question [${range}])))`,
};
