import { z } from 'zod';
import {
  Expression,
  limit,
  takes,
  valueList,
  windowOf,
  windowOptions,
  type TelemetryVisit,
  type ValueList,
} from '#libs/sources/kit';
import { search, timesOf, type Matches } from './search.ts';
import { TraceId } from './trace-id.ts';
import { readTrace, type Trace } from './trace.ts';

const MAX_TRACES = 200;

/** It becomes one segment of a path, so it has no slash and cannot be "..". */
const TagName = z.string().regex(/^\.?[a-z_][\w.:-]{0,199}$/i, 'Use an attribute with its scope, such as span.userId');
const SearchOptions = windowOptions.extend({ limit: limit(20, MAX_TRACES) });

const Tags = z.object({
  scopes: z.array(z.object({ name: z.string(), tags: z.array(z.string()).default([]) })).default([]),
});
const TagValues = z.object({ tagValues: z.array(z.object({ value: z.string().default('') })).default([]) });

type Call<Result> = (...args: unknown[]) => Promise<Result>;

/** The `tempo` global of a program. */
export type TempoApi = { search: Call<Matches>; trace: Call<Trace>; tags: Call<ValueList>; values: Call<ValueList> };

export function openApi(visit: TelemetryVisit): TempoApi {
  return {
    search: takes('tempo.search', [Expression, SearchOptions], (query, { limit, ...asked }) =>
      search(visit, query, windowOf(visit, asked), limit),
    ),
    trace: takes('tempo.trace', [TraceId, z.strictObject({})], (id) => readTrace(visit, id)),
    tags: takes('tempo.tags', [windowOptions], async (asked) => {
      const window = windowOf(visit, asked);
      const { scopes } = await visit.get('tags', '/api/v2/search/tags', timesOf(window), Tags);
      // Spelled as TraceQL needs them.
      const names = scopes.flatMap(({ name, tags }) =>
        tags.map((tag) => (name === 'intrinsic' ? tag : `${name}.${tag}`)),
      );
      return valueList(visit, 'tags', names, window);
    }),
    values: takes('tempo.values', [TagName, windowOptions], async (tag, asked) => {
      const window = windowOf(visit, asked);
      const summary = `values of ${tag}`;
      const { tagValues } = await visit.get(summary, `/api/v2/search/tag/${tag}/values`, timesOf(window), TagValues);
      return valueList(
        visit,
        summary,
        tagValues.map(({ value }) => value),
        window,
      );
    }),
  };
}
