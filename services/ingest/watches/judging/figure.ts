// The one figure that a threshold is about: how it is read, and how a result becomes intervals.
import { z } from 'zod';
import { refusal, type OpsError } from '#libs/base';
import type { Dataset, Unit, Words } from '#libs/forms';
import type { Form, Threshold, WatchRead } from '#libs/messages';
import type { Limit, Point } from './breach.ts';
import { formOf } from './subject.ts';
import { HOUR_MS, lastMinutes, MINUTE_MS } from './time.ts';

/** A longer duration is followed in intervals of five minutes, which are steadier. */
const BRIEF_MS = 15 * MINUTE_MS;
/** The longest grain that a form can give in minutes. */
const MAX_GRAIN_MINUTES = 999;

export interface Figure {
  /** The form that reads it. A series needs a window too. */
  form: Form;
  unit: Unit;
  words?: Words;
  limit: Limit;
  /** The measure's name. Absent for the number of things in a list. */
  measure?: string;
  /** Set if it is followed as a series. Otherwise each run takes one sample of it. */
  series?: {
    stepMs: number;
    /** Whether it is a sum, which can only rise while its minutes are still being counted. */
    adds: boolean;
    /** The measure that counts the events behind a rate or a mean. */
    volume: string | undefined;
  };
}

/** Throws the reason if the read has no single figure. */
export function figureOf(read: WatchRead, rule: Threshold): Figure {
  const { form, subject } = formOf(read) ?? {};
  const limit = { op: rule.op, value: rule.value, forMs: rule.forMs ?? 0, isPercent: false };
  if (form && subject?.kind === 'dataset') return measureFigure(form, subject, rule, limit);
  if (!form || subject?.kind !== 'resource' || (rule.perMs && !subject.time)) throw noFigure();
  const window = rule.perMs ? lastMinutes(rule.perMs) : form.window;
  return { form: { ...form, ...(window && { window }), count: true }, unit: 'count', limit };
}

function measureFigure(given: Form, { measures }: Dataset, { perMs, forMs }: Threshold, limit: Limit): Figure {
  const { show = [], by = [], share = [], compare, window, grain: _grain, ...rest } = given;
  const [first = ''] = Object.keys(measures);
  const name = show[0] ?? first;
  const words = measures[name];
  if (!words || show.length > 1 || by.length > 0 || compare) throw noFigure();
  const { of, scope, where } = rest;
  const form = { of, scope, where, ...(share.length > 0 && { share }), show: [name] };
  const [measure, unit, adds] =
    share.length > 0 ? (['share', 'percent', false] as const) : [name, words.unit, !!words.adds];
  const figure = { unit, words, measure, limit: { ...limit, isPercent: unit === 'percent' } };

  // A level, such as the size of a bucket, has no intervals. Nor has a total over a named period, such as this month.
  const isLevel = !measures[first]?.adds || measures[first].unit !== 'count';
  const isTotal = window !== undefined && !perMs && (adds || (unit === 'count' && !forMs));
  if (isLevel || isTotal) return { ...figure, form: { ...form, window } };

  const stepMs = perMs ?? (adds || (forMs && forMs <= BRIEF_MS) ? MINUTE_MS : 5 * MINUTE_MS);
  const minutes = stepMs / MINUTE_MS;
  if (minutes > MAX_GRAIN_MINUTES && stepMs % HOUR_MS !== 0) throw noFigure();
  const grain = minutes === 24 * 60 ? '1d' : stepMs % HOUR_MS === 0 ? `${stepMs / HOUR_MS}h` : `${minutes}m`;
  const volume = adds || unit === 'count' ? undefined : first;
  const shown = [...new Set([name, volume ?? name])];
  return { ...figure, form: { ...form, show: shown, grain }, series: { stepMs, adds, volume } };
}

const Entry = z.record(z.string(), z.unknown());
const Measured = z.object({ total: Entry, points: z.array(Entry).default([]) });
const Listed = z.object({ total: z.number(), unknown: z.number() });

const numberIn = (entry: Record<string, unknown>, name = ''): number | undefined =>
  typeof entry[name] === 'number' ? entry[name] : undefined;

/** The figure of the whole read. Undefined if it has none. */
export function totalOf({ measure }: Figure, data: unknown): number | undefined {
  return measure ? numberIn(Measured.parse(data).total, measure) : Listed.parse(data).total;
}

/** Whether a source answered with another measure than was asked for, as it may when it lacks that one. */
export const lacksFigure = ({ measure }: Figure, data: unknown): boolean =>
  measure !== undefined && !(measure in Measured.parse(data).total);

/** The intervals that have a figure. One that the window cuts is `partial`. */
export function pointsOf({ measure, series }: Figure, data: unknown): (Point & { partial: boolean })[] {
  return Measured.parse(data).points.flatMap((entry) => {
    const [from, figure] = [Date.parse(String(entry.at)), numberIn(entry, measure)];
    if (figure === undefined || !series) return [];
    return {
      from,
      to: from + series.stepMs,
      figure,
      events: numberIn(entry, series.volume),
      partial: entry.partial === true,
    };
  });
}

export function noFigure(): OpsError {
  return refusal('watch_no_figure', {
    en: 'A threshold needs one figure, such as the 5xx rate of a zone or the number of things in a list. Leave out any grouping or comparison.',
    ko: '임계값 감시에는 존의 5xx 에러율이나 목록의 개수처럼 수치가 하나 필요합니다. 그룹이나 비교는 빼 주세요.',
  });
}
