import { z } from 'zod';
import type { Window } from '#libs/base';
import { Expression, takes, windowOptions } from '../reader/arguments.ts';
import { capped, noteEmpty, type ValueList } from '../reader/notices.ts';
import type { TelemetryVisit } from './client.ts';
import type { Dialect } from './dialect.ts';
import { passWarnings, replyOf } from './reply.ts';
import { secondsOf, windowOf } from './window.ts';

/** It becomes one segment of a path, so it has no slash and cannot be "..". */
const LabelName = z.string().regex(/^[a-z_][\w.-]{0,199}$/i, 'Use a label name such as job');

const MAX_VALUES = 5_000;

/** Loki leaves `data` out when there is none. */
const Names = replyOf(z.array(z.string()).nullish());
const Options = windowOptions.extend({ match: Expression.optional() });

/** What every discovery call returns. */
export function valueList(
  visit: TelemetryVisit,
  summary: string,
  values: string[],
  window: Window,
  partial = false,
): ValueList {
  visit.run.window(window);
  if (values.length === 0 && !partial) noteEmpty(visit, summary, window);
  const sorted = [...new Set(values)].sort();
  const { items, truncated } = capped(visit, summary, sorted, MAX_VALUES, { en: 'values', ko: '값' });
  return { values: items, truncated: truncated || partial };
}

export function labelQueries(
  visit: TelemetryVisit,
  dialect: Dialect,
): Record<'labels' | 'values', (...args: unknown[]) => Promise<ValueList>> {
  async function list(subject: string, path: string, { match, ...asked }: z.infer<typeof Options>): Promise<ValueList> {
    const window = windowOf(visit, asked);
    const summary = match ? `${subject} in ${match}` : subject;
    const params = {
      start: dialect.time(secondsOf(window.from)),
      end: dialect.time(secondsOf(window.to)),
      [dialect.selectorParam]: match,
      ...dialect.bounds(MAX_VALUES + 1),
    };
    const reply = await visit.get(summary, dialect.root + path, params, Names);
    return valueList(visit, summary, reply.data ?? [], window, passWarnings(visit, reply));
  }

  return {
    labels: takes(`${dialect.source}.labels`, [Options], (options) => list('labels', '/labels', options)),
    values: takes(`${dialect.source}.values`, [LabelName, Options], (label, options) =>
      list(`values of ${label}`, `/label/${label}/values`, options),
    ),
  };
}
