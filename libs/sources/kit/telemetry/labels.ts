import { z } from 'zod';
import type { Window } from '#libs/base';
import { epochSeconds } from '../instants.ts';
import { defineFunction, QueryText, windowOptions } from '../reader/arguments.ts';
import { capItems, noteEmpty, type ValueList } from '../reader/notices.ts';
import type { TelemetryClient } from './client.ts';
import type { Dialect } from './evaluate.ts';
import { reportWarnings, replySchema } from './reply.ts';
import { cappedWindow } from './window.ts';

/** A label name becomes one segment of a URL path, so it may not contain a slash or be "..". */
const LabelName = z.string().regex(/^[a-z_][\w.-]{0,199}$/i, 'Use a label name such as job');

const MAX_VALUES = 5_000;

/** Loki leaves `data` out when there are no names. */
const Names = replySchema(z.array(z.string()).nullish());
const Options = windowOptions.extend({ match: QueryText.optional() });

/** The result of a call that lists names: sorted, without repeats, and cut at the limit. */
export function toValueList(
  client: TelemetryClient,
  summary: string,
  values: string[],
  window: Window,
  partial = false,
): ValueList {
  client.run.window(window);
  if (values.length === 0 && !partial) noteEmpty(client, summary, window);
  const sorted = [...new Set(values)].sort();
  const { items, truncated } = capItems(client, summary, sorted, MAX_VALUES, { en: 'values', ko: '값' });
  return { values: items, truncated: truncated || partial };
}

export function labelQueries(
  client: TelemetryClient,
  dialect: Dialect,
): Record<'labels' | 'values', (...args: unknown[]) => Promise<ValueList>> {
  async function list(subject: string, path: string, { match, ...asked }: z.infer<typeof Options>): Promise<ValueList> {
    const window = cappedWindow(client, asked);
    const summary = match ? `${subject} in ${match}` : subject;
    const params = {
      start: dialect.time(epochSeconds(window.from)),
      end: dialect.time(epochSeconds(window.to)),
      [dialect.selectorParam]: match,
      ...dialect.bounds(MAX_VALUES + 1),
    };
    const reply = await client.get(summary, dialect.root + path, params, Names);
    return toValueList(client, summary, reply.data ?? [], window, reportWarnings(client, reply));
  }

  return {
    labels: defineFunction(`${dialect.source}.labels`, [Options], (options) => list('labels', '/labels', options)),
    values: defineFunction(`${dialect.source}.values`, [LabelName, Options], (label, options) =>
      list(`values of ${label}`, `/label/${label}/values`, options),
    ),
  };
}
