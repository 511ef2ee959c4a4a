// Reads the amounts of symptoms over time.
import { OpsError } from '#libs/base';
import type { Condition } from '#libs/messages';
import type { Query, Term } from '../forms/measure/dataset.ts';
import { floorTo, MINUTE, startsOf } from './frame.ts';
import { windowOf, type Result, type Span } from './reading.ts';
import type { Examinable, Symptom } from './symptom.ts';

export interface Interval {
  /** The amounts of a symptom's `of` and `per`. Without a `per`, the total is in minutes. */
  bad: number;
  total: number;
  /** How many samples are behind the figure. */
  samples: number;
}

/** Gives the interval that starts at an instant, or undefined if that was not read. */
export type Series = (start: number) => Interval | undefined;

export interface SeriesRequest {
  queries: Query[];
  /** Without a member, all pages count. */
  seriesOf(results: (query: Query) => Result, symptom: Symptom, member?: string): Series | OpsError;
}

const CUT = {
  en: 'There were more rows than one query returns, so the figures would be too low.',
  ko: '한 번에 조회할 수 있는 행 수를 넘어 수치가 실제보다 낮을 수 있습니다.',
};
const UNANSWERED = { en: 'The source gave no figures.', ko: '소스가 수치를 돌려주지 않았습니다.' };

/** The terms with the same conditions share a query. A count comes first, since a cut list is ranked by the first. */
export function batchesOf(symptoms: Symptom[], sampling?: string): Map<string, Pick<Query, 'where' | 'quantities'>> {
  const terms = symptoms.flatMap(({ of, per }) => (per ? [per, of] : [of]));
  return new Map(
    [...Map.groupBy(terms, batchOf)].map(([key, own]) => {
      const quantities = [...new Set([...own.map(({ quantity }) => quantity), ...(sampling ? [sampling] : [])])];
      return [key, { where: own[0]?.where ?? [], quantities }];
    }),
  );
}

export function batchOf({ where = [] }: Term): string {
  return JSON.stringify(where);
}

export function requestSeries(
  { sampling }: Examinable,
  symptoms: Symptom[],
  { spans, grain }: { spans: Span[]; grain: number },
  conditions: Condition[] = [],
): SeriesRequest {
  const queriesOf = new Map(
    [...batchesOf(symptoms, sampling)].map(([key, { where, quantities }]) => [
      key,
      spans.map((span): Query => {
        const boundaries = startsOf({ from: span.from, to: span.to + grain }, grain);
        return {
          window: windowOf(span),
          where: [...where, ...conditions],
          by: [],
          boundaries,
          quantities,
          whole: false,
        };
      }),
    ]),
  );

  function seriesOf(results: (query: Query) => Result, { of, per }: Symptom, member?: string): Series | OpsError {
    function amounts(term: Term, quantity = term.quantity): Map<number, number> | OpsError {
      const byStart = new Map<number, number>();
      for (const query of queriesOf.get(batchOf(term)) ?? []) {
        const result = results(query);
        if (result instanceof OpsError) return result;
        const pages = result.filter((page) => member === undefined || page.member === member);
        if (pages.length === 0) return new OpsError(UNANSWERED, { code: 'figures_missing' });
        if (pages.some(({ cut }) => cut)) return new OpsError(CUT, { code: 'figures_cut' });
        const column = query.quantities.indexOf(quantity);
        for (const { at = 0, amounts: row } of pages.flatMap(({ rows }) => rows))
          byStart.set(floorTo(at, grain), (byStart.get(floorTo(at, grain)) ?? 0) + (row[column] ?? 0));
      }
      return byStart;
    }

    const [bad, events, intervals] = [amounts(of), amounts(per ?? of), amounts(per ?? of, sampling)];
    if (bad instanceof OpsError) return bad;
    if (events instanceof OpsError) return events;
    if (intervals instanceof OpsError) return intervals;
    return (start) => {
      const span = spans.find(({ from, to }) => start >= from && start < to);
      const count = events.get(start) ?? 0;
      const samples = count > 0 ? count ** 2 / Math.max(count, intervals.get(start) ?? 0) : 0;
      return (
        span && { bad: bad.get(start) ?? 0, total: per ? count : Math.min(grain, span.to - start) / MINUTE, samples }
      );
    };
  }
  return { queries: [...queriesOf.values()].flat(), seriesOf };
}
