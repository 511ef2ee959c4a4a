// Helpers that compute right answers from the demo account's raw rows.
import { domainToUnicode } from 'node:url';
import type { DateTime, DurationLike } from 'luxon';
import { trafficRows, type Account, type TrafficRow, type Window, type Zone } from '#demo';
import { lists, pairs, ranks, type Check, type Name, type Unit } from '../../checks/index.ts';
import { firstSpelling, namesIn } from '../../checks/reading.ts';

export const between = (from: DateTime, to: DateTime): Window => ({ since: from.toMillis(), until: to.toMillis() });

export const last = (now: DateTime, span: DurationLike): Window => between(now.toUTC().minus(span), now);

/** Returns the window of a calendar day in the asker's time zone, or of some of its hours. Offset -1 is yesterday. */
export function day(now: DateTime, offset: number, fromHour = 0, toHour = 24): Window {
  const start = now.plus({ days: offset }).startOf('day');
  return between(start.set({ hour: fromHour }), start.set({ hour: toHour }));
}

export function visitorRequests(zones: Zone | Zone[], window: Window): TrafficRow[] {
  const rows = [zones].flat().flatMap((zone) => trafficRows(zone, window));
  return rows.filter(({ requestSource }) => requestSource === 'eyeball');
}

export const sum = <Row>(rows: Row[], amount: (row: Row) => number): number =>
  rows.reduce((total, row) => total + amount(row), 0);

/** Counts the events in some rows. Each row is a sample that stands for `count` events. */
export const events = (rows: { count: number }[]): number => sum(rows, ({ count }) => count);

export const transfer = (rows: TrafficRow[]): number => sum(rows, ({ edgeResponseBytes }) => edgeResponseBytes);

export const isServerError = ({ edgeResponseStatus }: TrafficRow): boolean => edgeResponseStatus >= 500;

export const percent = (rows: TrafficRow[], counts: (row: TrafficRow) => boolean, measure = events): number =>
  (100 * measure(rows.filter(counts))) / measure(rows);

export function totals<Row>(rows: Row[], key: (row: Row) => string, measure: (rows: Row[]) => number): Total[] {
  return [...Map.groupBy(rows, key)].map(([name, group]) => [name, measure(group)]);
}

export type Total = [name: Name, amount: number];

/** Checks that the answer gives the `length` largest totals, in order and each with its figure. */
export function top(length: number, all: Total[], unit?: Unit): Check[] {
  const names = (some: Total[]): Name[] => some.map(([name]) => name);
  const check: Check = (reading) => {
    // Names with equal totals may come in any order, so ties are broken by the order in the answer.
    const shown = namesIn(reading.sections.join('\n'), names(all)).reverse();
    const lead = ([name]: Total): number => shown.indexOf(firstSpelling(name));
    const best = all.toSorted((a, b) => b[1] - a[1] || lead(b) - lead(a)).slice(0, length);
    const only = length > 1 ? [lists(names(best), names(all))] : [];
    const checks = [ranks(names(best), names(all)), pairs(best, unit), ...only];
    return checks.flatMap((each) => each(reading) ?? []).join('; ') || undefined;
  };
  return [check];
}

export const zoneName = ({ name }: Zone): Name => [name, domainToUnicode(name)];

export function listsWhere<Item extends { name: string }>(items: Item[], holds: (item: Item) => boolean): Check {
  const spellings = ({ name }: Item): Name => [name, domainToUnicode(name) || name];
  return lists(items.filter(holds).map(spellings), items.map(spellings));
}

export const settingValue = ({ settings }: Zone, id: string): unknown => settings[id]?.value;

export const busyZones = ({ zones }: Account): Zone[] => zones.filter(({ requestsPerHour }) => requestsPerHour > 0);

export function withCountryNames(byCode: Total[]): Total[] {
  const languages = ['en', 'ko'].map((language) => new Intl.DisplayNames(language, { type: 'region' }));
  // IN and GB are not accepted as spellings, because they would also match the word "in" and the unit GB.
  const spellings = (code: string): Name => [
    ...languages.map((names) => names.of(code) ?? code),
    ...(code === 'IN' || code === 'GB' ? [] : [code]),
  ];
  return byCode.map(([code, amount]) => [spellings(String(code)), amount]);
}
