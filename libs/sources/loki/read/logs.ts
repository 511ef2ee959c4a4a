import { z } from 'zod';
import { formatInstant } from '#libs/base';
import {
  defineFunction,
  QueryText,
  isoFromNanos,
  Labels,
  limitOption,
  malformed,
  noteCut,
  noteEmpty,
  reportWarnings,
  replySchema,
  epochSeconds,
  cappedWindow,
  windowOptions,
  type Dialect,
  type ProgramFunction,
  type TelemetryClient,
} from '#libs/sources/kit';

const MAX_LINES = 2_000;
/**
 * The size limit of a result. Lines past it are dropped whole, because half of a value would no longer be recognized as
 * personal data.
 */
const MAX_CHARS = 1_000_000;

const Options = windowOptions.extend({
  limit: limitOption(100, MAX_LINES),
  order: z.enum(['newest', 'oldest']).default('newest'),
});

const Entry = z.tuple([z.string().regex(/^\d{1,19}$/), z.string()], z.unknown());
const Streams = z.array(z.object({ stream: Labels, values: z.array(Entry) }));
const LogReply = replySchema(
  z.discriminatedUnion('resultType', [
    z.object({ resultType: z.literal('streams'), result: Streams }),
    z.object({ resultType: z.enum(['matrix', 'vector', 'scalar']) }),
  ]),
);

interface Line {
  at: string;
  line: string;
  labels: Labels;
}

export function logQuery(
  client: TelemetryClient,
  dialect: Dialect,
): ProgramFunction<{ truncated: boolean; lines: Line[] }> {
  return defineFunction('loki.logs', [QueryText, Options], async (query, { limit, order, ...asked }) => {
    // Refuse a metric query before sending it. Otherwise Loki would run it in full before the reply showed the mistake.
    if (!/^(?:[\s(]|#.*\n)*\{/.test(query)) throw notLines();
    const window = cappedWindow(client, asked);
    const params = {
      query,
      start: dialect.time(epochSeconds(window.from)),
      end: dialect.time(epochSeconds(window.to)),
      direction: { newest: 'backward', oldest: 'forward' }[order],
      // Loki never says that it stopped early, so we ask for one line more than we need.
      limit: limit + 1,
    };
    const reply = await client.get(query, `${dialect.root}/query_range`, params, LogReply);
    if (reply.data.resultType !== 'streams') throw notLines();
    client.run.window(window);
    client.link(query, { expr: query }, window);

    const all = merge(reply.data.result, order === 'newest' ? -1 : 1);
    let room = MAX_CHARS;
    const lines = all.slice(0, limit).filter((line, at) => (room -= JSON.stringify(line).length) >= 0 || at === 0);
    const last = lines.at(-1);
    const cut = lines.length < all.length;
    const partial = reportWarnings(client, reply);
    if (!last && !partial) noteEmpty(client, query, window);
    if (last && cut) {
      const edge = formatInstant(last.at, client.run.timezone);
      noteCut(client, query, {
        en: `the ${order} ${lines.length} of its lines, as far as ${edge}`,
        ko: `${{ newest: '최신', oldest: '가장 오래된' }[order]} ${lines.length}줄(${edge}까지)`,
      });
    }
    return { truncated: partial || cut, lines };
  });
}

/**
 * Merges Loki's streams, which group lines by their labels, into one list sorted by time. Times are compared as
 * bigints, because a number cannot hold nanoseconds exactly.
 */
function merge(streams: z.infer<typeof Streams>, sign: 1 | -1): Line[] {
  return streams
    .flatMap(({ stream, values }) => values.map(([time, line]) => ({ nanos: BigInt(time), line, labels: stream })))
    .sort((a, b) => sign * Number(a.nanos - b.nanos))
    .map(({ nanos, ...entry }) => ({ at: isoFromNanos(nanos), ...entry }));
}

function notLines(): Error {
  return malformed(
    'loki.logs takes a query that starts with a selector, such as {app="api"}. For counts use loki.query or loki.range.',
  );
}
