import { Duration } from 'luxon';
import { OpsError, type Language, type Phrase, type Window } from '#libs/base';
import { epochSeconds, isoFromSeconds } from '../instants.ts';
import { defineFunction, QueryText, windowOptions } from '../reader/arguments.ts';
import type { TelemetryClient } from './client.ts';
import {
  checkedLookbacks,
  recordResult,
  evaluate,
  type Dialect,
  type Evaluation,
  type MetricQuery,
} from './evaluate.ts';
import { withDurations } from './expression.ts';
import type { Labels } from './reply.ts';
import { MAX_POINTS_PER_QUERY, resolutionFor, SCRAPE_SECONDS, stepFor } from './steps.ts';
import { thin, type Thinned } from './thinning.ts';
import { windowSeconds, cappedWindow } from './window.ts';

/** The minimum of `$__rate_interval`. A rate needs several samples. */
const MIN_RATE_SECONDS = 4 * SCRAPE_SECONDS.usual;
/**
 * Matches `@ start()` and `@ end()`. A query that uses them would mean something different in each part of a window, so
 * it is never sent in parts.
 */
const PINNED = /@\s*(?:start|end)\b/;
/** Matches the functions that look at only one end of their range, however long the range is. */
const SAMPLING = /\b(?:irate|idelta|(?:first|last)_over_time)\s*\(/;

interface Range {
  stepSeconds: number;
  resolutionSeconds: number;
  series: ({ labels: Labels } & Thinned)[];
}

/** A query as it was evaluated at one resolution. */
interface Pass extends Evaluation {
  query: string;
  resolution: number;
  window: Window;
}

/**
 * Makes the `range` function. A server evaluates a query only at each step, and misses what happens in between. So the
 * query is first evaluated at the step, to count its series. It is then evaluated as finely as that count allows, and
 * `thin` reduces the samples to a few for each step.
 */
export function rangeQuery(client: TelemetryClient, dialect: Dialect): MetricQuery<Range> {
  return defineFunction(`${dialect.source}.range`, [QueryText, windowOptions], async (written, options) => {
    const asked = cappedWindow(client, options);
    const seconds = windowSeconds(asked);
    const step = stepFor(seconds);
    const queryAt = (resolution: number): string =>
      withDurations(written, {
        __interval: step,
        __rate_interval: Math.max(resolution + SCRAPE_SECONDS.usual, MIN_RATE_SECONDS),
        __auto: step,
        __range: seconds,
      });
    const rangeAt = (resolution: number): number => shortestRange(client, dialect, queryAt(resolution));
    const passAt = (resolution: number): Promise<Pass> =>
      readPass(client, dialect, queryAt(resolution), asked, resolution);

    const range = rangeAt(0) || SCRAPE_SECONDS.short;
    let pass = await passAt(step);
    const finer = range < step ? resolutionFor({ seconds, step, series: pass.series.length, range }) : step;
    if (finer < step) pass = (await passAt(finer).catch((error: unknown) => ignoreRefusal(client, error))) ?? pass;

    const { resolution } = pass;
    const found = recordResult(client, 'matrix', pass.query, [pass.window], pass);
    const skips = resolution > (rangeAt(resolution) || SCRAPE_SECONDS.usual);
    if (skips) client.run.incomplete(skipsNotice(client.title, resolution));
    else if (step > SCRAPE_SECONDS.usual) client.run.notice(stepNotice(client.title, step, resolution));

    const { end } = dialect.grid(epochSeconds(asked.from), epochSeconds(asked.to), step);
    return {
      stepSeconds: step,
      resolutionSeconds: resolution,
      series: found.series.map(({ labels, samples }) => ({ labels, ...thin(samples, { end, step, resolution }) })),
      truncated: found.truncated || skips,
    };
  });
}

/** The shortest range in the query, in seconds. Zero if the query takes single samples. */
function shortestRange(client: TelemetryClient, dialect: Dialect, query: string): number {
  const ranges = checkedLookbacks(client, dialect, query).map(({ range }) => range);
  return SAMPLING.test(query) ? 0 : Math.min(...ranges);
}

async function readPass(
  client: TelemetryClient,
  dialect: Dialect,
  query: string,
  asked: Window,
  resolution: number,
): Promise<Pass> {
  const { start, end, from } = dialect.grid(epochSeconds(asked.from), epochSeconds(asked.to), resolution);
  const span = PINNED.test(query) ? Infinity : MAX_POINTS_PER_QUERY * resolution;
  const parts: Evaluation[] = [];
  for (let first = start; first <= end; first += span + resolution) {
    const times = { start: dialect.time(first), end: dialect.time(Math.min(first + span, end)), step: resolution };
    parts.push(await evaluate(client, dialect, 'matrix', query, times));
  }
  const pieces = parts.flatMap(({ series }) => series);
  const byLabels = Map.groupBy(pieces, ({ labels }) => JSON.stringify(labels, Object.keys(labels).sort()));
  return {
    query,
    resolution,
    window: { from: isoFromSeconds(from), to: isoFromSeconds(Math.min(end, epochSeconds(client.run.asOf))) },
    series: [...byLabels.values()].map((own) => ({
      labels: own[0]?.labels ?? {},
      samples: own.flatMap(({ samples }) => samples),
    })),
    partial: parts.some(({ partial }) => partial),
  };
}

/**
 * Ignores a failure of the second, finer pass. The first pass is then used, and the answer says that it may miss short
 * events.
 */
function ignoreRefusal({ run }: TelemetryClient, error: unknown): undefined {
  if (!(error instanceof OpsError) || run.signal.aborted) throw error;
  return undefined;
}

function formatDuration(seconds: number): Phrase {
  const text = (locale: Language): string =>
    Duration.fromObject({ seconds }, { locale })
      .shiftTo('days', 'hours', 'minutes', 'seconds')
      .toHuman({ showZeros: false });
  return { en: text('en'), ko: text('ko') };
}

function stepNotice(title: string, stepSeconds: number, resolutionSeconds: number): Phrase {
  const [step, resolution] = [formatDuration(stepSeconds), formatDuration(resolutionSeconds)];
  if (resolutionSeconds === stepSeconds) {
    return {
      en: `The step of the points from ${title} is ${step.en}.`,
      ko: `${title} 데이터의 간격은 ${step.ko}입니다.`,
    };
  }
  return {
    en: `The step of the points from ${title} is ${step.en}. The data was read at a step of ${resolution.en}, and the spikes and dips in between are kept.`,
    ko: `${title} 데이터의 간격은 ${step.ko}입니다. ${resolution.ko} 간격으로 읽어 그 사이의 급등과 급락도 포함했습니다.`,
  };
}

function skipsNotice(title: string, resolutionSeconds: number): Phrase {
  const { en, ko } = formatDuration(resolutionSeconds);
  return {
    en: `${title} could be read only at a step of ${en}, so a shorter event may be missing. Ask for fewer series or a shorter period.`,
    ko: `${title} 데이터를 ${ko} 간격으로만 읽을 수 있어 그보다 짧은 변화는 빠졌을 수 있습니다. 시계열 수나 기간을 줄여 주세요.`,
  };
}
