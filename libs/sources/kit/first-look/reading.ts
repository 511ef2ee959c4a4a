// Reads from a store so that a failure costs only the queries that it is about, and counts the round trips.
import { OpsError, type Window } from '#libs/base';
import type { Page, Query, Store } from '../forms/measure/dataset.ts';
import { isoFromMillis } from '../instants.ts';
import type { Examinable } from './symptom.ts';

/** A period in epoch milliseconds. */
export interface Span {
  from: number;
  to: number;
}

export type Result = Page[] | OpsError;

export interface Reading {
  /** Sends the queries together, and returns the function that gives each one's result. */
  read(queries: Query[]): Promise<(query: Query) => Result>;
  trips: number;
}

export function openReading(store: Store, source: Examinable, signal: AbortSignal): Reading {
  const refusals: OpsError[] = [];
  const refusalOf = (query: Query): OpsError | undefined => refusals.find((error) => source.isRefused?.(query, error));

  const reading: Reading = {
    trips: 0,
    async read(queries) {
      const sent = queries.filter((query) => !refusalOf(query));
      try {
        reading.trips += Number(sent.length > 0);
        const pages = sent.length > 0 ? await store.read(sent) : [];
        return (query) => refusalOf(query) ?? pages[sent.indexOf(query)] ?? [];
      } catch (error) {
        if (!(error instanceof OpsError) || signal.aborted) throw error;
        if (!sent.some((query) => source.isRefused?.(query, error))) return () => error;
        refusals.push(error);
        return reading.read(queries);
      }
    },
  };
  return reading;
}

export function windowOf({ from, to }: Span): Window {
  return { from: isoFromMillis(from), to: isoFromMillis(to) };
}
