import { resolveWindow } from '#libs/base';
import { Expression, takes, windowOptions } from '../reader/arguments.ts';
import type { TelemetryVisit } from './client.ts';
import type { Dialect } from './dialect.ts';
import { checkedReaches, conclude, evaluate, type Query } from './evaluate.ts';
import { withDurations, type Reach } from './expression.ts';
import type { Labels } from './reply.ts';
import { valueOf, type Value } from './samples.ts';
import { instantOf, lengthOf, secondsOf } from './window.ts';

/** A selector with no range takes the latest sample of the last five minutes. */
const LOOKBACK_SECONDS = 300;
const LATEST: Reach = { range: 0, offset: 0, longest: 0 };

/** One value a series, at the end of the window. */
export function instantQuery(
  visit: TelemetryVisit,
  dialect: Dialect,
): Query<{ series: { labels: Labels; value: Value }[] }> {
  return takes(`${dialect.source}.query`, [Expression, windowOptions], async (written, options) => {
    const asked = resolveWindow(options, visit.run);
    const query = withDurations(written, { __range: lengthOf(asked) });
    const at = secondsOf(asked.to);
    const reaches = checkedReaches(visit, dialect, query);
    // The query's own ranges decide what is read, whatever window came with it.
    const windows = (reaches.length > 0 ? reaches : [LATEST]).map(({ range, offset, pinned = at }) => ({
      from: instantOf(pinned - offset - (range || LOOKBACK_SECONDS)),
      to: instantOf(pinned - offset),
    }));
    const evaluation = await evaluate(visit, dialect, 'vector', query, { time: dialect.time(at) });
    const found = conclude(visit, 'vector', query, windows, evaluation);
    const series = found.series.flatMap(({ labels, samples }) =>
      samples.map((one) => ({ labels, value: valueOf(one) })),
    );
    return { series, truncated: found.truncated };
  });
}
