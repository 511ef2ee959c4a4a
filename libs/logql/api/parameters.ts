import { z } from 'zod';
import { refuse } from '../syntax/query.ts';
import type { TimeSpan } from '../store.ts';
import { fromMillis, MILLISECOND, parseNanos, roundDown, roundUp, SECOND } from '../time.ts';

const MAX_ENTRIES = 5_000;
const MAX_POINTS = 11_000;
const DEFAULT_POINTS = 250n;
const LATEST = 2n ** 63n - 1n;

/**
 * Parses a time into nanoseconds. A number of up to ten digits is read as seconds, and a longer number as nanoseconds.
 * A time in milliseconds therefore lands in 1970, as it does in Loki.
 */
function readTime(text: string): bigint | undefined {
  if (/^\d+$/.test(text)) return BigInt(text) * (text.length <= 10 ? SECOND : 1n);
  if (/^\d{1,10}\.\d+$/.test(text)) return fromMillis(Number(text) * 1000);
  if (!z.iso.datetime({ offset: true }).safeParse(text).success) return undefined;
  const belowMillis = /\.\d{3}(\d{1,6})/.exec(text)?.[1] ?? '';
  return fromMillis(Date.parse(text)) + BigInt(belowMillis.padEnd(6, '0'));
}

function readDuration(text: string): bigint | undefined {
  const nanos = parseNanos(/^[\d.]+$/.test(text) ? `${text}s` : text);
  return Number.isFinite(nanos) && nanos >= MILLISECOND ? BigInt(nanos) : undefined;
}

const nanos = (read: (text: string) => bigint | undefined, error: string): z.ZodOptional<z.ZodType<bigint>> =>
  z.string().trim().transform(read).pipe(z.bigint(error).max(LATEST, error)).optional();

const time = nanos(readTime, 'use seconds, nanoseconds or RFC 3339');
const duration = nanos(readDuration, 'use seconds, or a duration of 1ms or more such as 5m');
const count = z.coerce.number().int().min(1).max(MAX_ENTRIES, `at most ${MAX_ENTRIES} entries fit in one reply`);
const selectors = z.union([z.string().transform((one) => [one]), z.array(z.string()).max(20)]).default([]);

const Parameters = z.object({
  query: z.string().default(''),
  start: time,
  end: time,
  time,
  since: duration,
  step: duration,
  limit: count.optional(),
  line_limit: count.optional(),
  direction: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['forward', 'backward']))
    .default('backward'),
  // Grafana sends `match[]`, and logcli sends `match`.
  'match[]': selectors,
  match: selectors,
  name: z.string().default(''),
  // These parameters are not supported. They would change the answer, so they are refused rather than ignored.
  interval: z.never('this server does not support it').optional(),
  targetLabels: z.never('this server does not support it').optional(),
  aggregateBy: z.literal('series', 'this server supports only series').optional(),
});

export type Parameters = Omit<z.infer<typeof Parameters>, 'time' | 'step'> & TimeSpan & { time: bigint; step: bigint };

export function readParameters(given: Record<string, unknown>, now: bigint): Parameters {
  const parsed = Parameters.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== '')));
  if (!parsed.success) refuse(parsed.error.issues.map(({ path, message }) => `${path.join()}: ${message}`).join('\n'));

  const { since = 3_600n * SECOND, end = now, time = now } = parsed.data;
  const { start = (end < now ? end : now) - since } = parsed.data;
  if (end < start) refuse('end must not be before start.');
  const { step = roundDown((end - start) / DEFAULT_POINTS, SECOND) || SECOND } = parsed.data;
  return { ...parsed.data, start, end, time, step };
}

/** The multiples of `step` that cover the range. */
export function stepPoints({ start, end, step }: Parameters): bigint[] {
  if ((end - start) / step > MAX_POINTS) refuse('A series can have up to 11,000 points. Use a longer step.');
  const first = roundDown(start, step);
  const length = Number((roundUp(end, step) - first) / step) + 1;
  return Array.from({ length }, (_, index) => first + BigInt(index) * step);
}
