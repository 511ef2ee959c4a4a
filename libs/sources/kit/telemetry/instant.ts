import { resolveWindow } from '#libs/base';
import { epochSeconds, isoFromSeconds } from '../instants.ts';
import { defineFunction, QueryText, windowOptions } from '../reader/arguments.ts';
import type { TelemetryClient } from './client.ts';
import { checkedReaches, conclude, evaluate, type Dialect, type Query } from './evaluate.ts';
import { withDurations, type Reach } from './expression.ts';
import type { Labels } from './reply.ts';
import { valueOf, type Value } from './samples.ts';
import { lengthOf } from './window.ts';

/** A selector with no range takes the latest sample of the last five minutes. */
const LOOKBACK_SECONDS = 300;
const LATEST: Reach = { range: 0, offset: 0, longest: 0 };

/** One value a series, at the end of the window. */
export function instantQuery(
  client: TelemetryClient,
  dialect: Dialect,
): Query<{ series: { labels: Labels; value: Value }[] }> {
  return defineFunction(`${dialect.source}.query`, [QueryText, windowOptions], async (written, options) => {
    const asked = resolveWindow(options, client.run);
    const query = withDurations(written, { __range: lengthOf(asked) });
    const at = epochSeconds(asked.to);
    const reaches = checkedReaches(client, dialect, query);
    // The query's own ranges decide what is read, whatever window came with it.
    const windows = (reaches.length > 0 ? reaches : [LATEST]).map(({ range, offset, pinned = at }) => ({
      from: isoFromSeconds(pinned - offset - (range || LOOKBACK_SECONDS)),
      to: isoFromSeconds(pinned - offset),
    }));
    const evaluation = await evaluate(client, dialect, 'vector', query, { time: dialect.time(at) });
    const found = conclude(client, 'vector', query, windows, evaluation);
    const series = found.series.flatMap(({ labels, samples }) =>
      samples.map((one) => ({ labels, value: valueOf(one) })),
    );
    return { series, truncated: found.truncated };
  });
}
