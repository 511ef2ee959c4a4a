import { z } from 'zod';
import {
  defineFunction,
  QueryText,
  limitOption,
  toValueList,
  cappedWindow,
  windowOptions,
  type TelemetryClient,
} from '#libs/sources/kit';
import type { TempoApi } from '../catalog/api.ts';
import { TraceId } from './otlp.ts';
import { search, timeParams } from './search.ts';
import { readTrace } from './trace.ts';

const MAX_TRACES = 200;

/** A tag name becomes one segment of a URL path, so it may not contain a slash or be "..". */
const TagName = z.string().regex(/^\.?[a-z_][\w.:-]{0,199}$/i, 'Use an attribute with its scope, such as span.userId');
const SearchOptions = windowOptions.extend({ limit: limitOption(20, MAX_TRACES) });

const Tags = z.object({
  scopes: z.array(z.object({ name: z.string(), tags: z.array(z.string()).default([]) })).default([]),
});
const TagValues = z.object({ tagValues: z.array(z.object({ value: z.string().default('') })).default([]) });

export function openApi(client: TelemetryClient): TempoApi {
  return {
    search: defineFunction('tempo.search', [QueryText, SearchOptions], (query, { limit, ...asked }) =>
      search(client, query, cappedWindow(client, asked), limit),
    ),
    trace: defineFunction('tempo.trace', [TraceId, z.strictObject({})], (id) => readTrace(client, id)),
    tags: defineFunction('tempo.tags', [windowOptions], async (asked) => {
      const window = cappedWindow(client, asked);
      const { scopes } = await client.get('tags', '/api/v2/search/tags', timeParams(window), Tags);
      // Prefix each tag with its scope, as TraceQL requires. Intrinsic tags have no prefix.
      const names = scopes.flatMap(({ name, tags }) =>
        tags.map((tag) => (name === 'intrinsic' ? tag : `${name}.${tag}`)),
      );
      return toValueList(client, 'tags', names, window);
    }),
    values: defineFunction('tempo.values', [TagName, windowOptions], async (tag, asked) => {
      const window = cappedWindow(client, asked);
      const summary = `values of ${tag}`;
      const { tagValues } = await client.get(
        summary,
        `/api/v2/search/tag/${tag}/values`,
        timeParams(window),
        TagValues,
      );
      return toValueList(
        client,
        summary,
        tagValues.map(({ value }) => value),
        window,
      );
    }),
  };
}
