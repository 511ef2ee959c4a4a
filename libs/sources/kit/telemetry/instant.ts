import { resolveWindow } from '#libs/base';
import { epochSeconds, isoFromSeconds } from '../instants.ts';
import { defineFunction, QueryText, windowOptions } from '../reader/arguments.ts';
import type { TelemetryClient } from './client.ts';
import { checkedLookbacks, recordResult, evaluate, type Dialect, type MetricQuery } from './evaluate.ts';
import { withDurations, type Lookback } from './expression.ts';
import type { Labels } from './reply.ts';
import { sampleValue, type Value } from './samples.ts';
import { windowSeconds } from './window.ts';

/** A selector with no range takes the latest sample of the last five minutes. */
const LOOKBACK_SECONDS = 300;
const LATEST: Lookback = { range: 0, offset: 0, longest: 0 };

/** Makes the `query` function, which returns one value for each series, at the end of the window. */
export function instantQuery(
  client: TelemetryClient,
  dialect: Dialect,
): MetricQuery<{ series: { labels: Labels; value: Value }[] }> {
  return defineFunction(`${dialect.source}.query`, [QueryText, windowOptions], async (written, options) => {
    const asked = resolveWindow(options, client.run);
    const query = withDurations(written, { __range: windowSeconds(asked) });
    const at = epochSeconds(asked.to);
    const lookbacks = checkedLookbacks(client, dialect, query);
    // The ranges in the query decide which period is read, regardless of the window in the options.
    const windows = (lookbacks.length > 0 ? lookbacks : [LATEST]).map(({ range, offset, pinned = at }) => ({
      from: isoFromSeconds(pinned - offset - (range || LOOKBACK_SECONDS)),
      to: isoFromSeconds(pinned - offset),
    }));
    const evaluation = await evaluate(client, dialect, 'vector', query, { time: dialect.time(at) });
    const found = recordResult(client, 'vector', query, windows, evaluation);
    const series = found.series.flatMap(({ labels, samples }) =>
      samples.map((one) => ({ labels, value: sampleValue(one) })),
    );
    return { series, truncated: found.truncated };
  });
}
