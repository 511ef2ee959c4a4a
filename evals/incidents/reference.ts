// `node evals/incidents/reference.ts`. Scores the drill-down and the onset on outside data, which it reads in place
// from `incidents/` in OPSGATE_REFERENCE_DATA.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { findDepartures, localise, type Leaf, type Slice } from '#libs/sources/kit';
import { plainDrillDown } from './plain-drill-down.ts';
import { sliceScore, type Case } from './slice-score.ts';

/** A change point is right within this many points. */
const MARGIN = 5;
/** NAB's series have a point every five minutes. */
const POINTS = { day: 288, window: 36, margin: 36 };

const root = process.env.OPSGATE_REFERENCE_DATA;
if (!root) throw new Error('Set OPSGATE_REFERENCE_DATA to the folder that holds incidents/.');
const read = (...path: string[]): string => readFileSync(join(root, 'incidents', ...path), 'utf8');
const filesIn = (folder: string): string[] => readdirSync(join(root, 'incidents', folder));
const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0);
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

function readCsv(...path: string[]): Record<string, string>[] {
  const [head = [], ...rows] = read(...path)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(head.map((name, index) => [name, row[index] ?? ''])));
}

/** RiskLoc's generator: amounts against forecasts, with several causes. The direction is that of the total. */
async function scoreLocalisation(): Promise<string> {
  const [ours, plain]: [Case[], Case[]] = [[], []];
  for (const { timestamp, set = '' } of readCsv('localisation', 'injection_info.csv')) {
    const causes = set
      .split(';')
      .map((cause) => Object.fromEntries(cause.split('&').map((pair) => pair.split('='))) as Slice);
    const leaves = readCsv('localisation', `${timestamp}.csv`).map(({ real, predict, ...keys }): Leaf => {
      const total = Number(predict);
      return { keys, now: { bad: Number(real), total }, before: { bad: total, total } };
    });
    const direction = sum(leaves.map(({ now }) => now.bad - now.total)) > 0 ? 'up' : 'down';
    ours.push({ causes, named: (await localise(leaves, { direction })).map(({ where }) => where) });
    plain.push({ causes, named: plainDrillDown(leaves, direction) });
  }
  return `F1 ${sliceScore(ours).toFixed(3)}, plain drill-down ${sliceScore(plain).toFixed(3)}, no change 0`;
}

/** F1 as the Turing Change Point Dataset defines it. The start of a series counts as a change point. */
function pointScore(found: number[], annotators: number[][]): number {
  const named = [...new Set([0, ...found])];
  function matches(truth: number[]): number {
    const left = new Set(named);
    return [...new Set([0, ...truth])].filter((point) => {
      const [nearest = Infinity] = [...left].sort((a, b) => Math.abs(a - point) - Math.abs(b - point));
      return Math.abs(nearest - point) <= MARGIN && left.delete(nearest);
    }).length;
  }
  const precision = matches(annotators.flat()) / named.length;
  const recall = sum(annotators.map((own) => matches(own) / new Set([0, ...own]).size)) / annotators.length;
  return (2 * precision * recall) / (precision + recall);
}

/** These series are no counts, and have no usual. Each is stretched over a range of counts, and set against its start. */
function scoreOnsets(): string {
  const Annotations = z.record(z.string(), z.record(z.string(), z.array(z.number())));
  const Series = z.object({ series: z.tuple([z.object({ raw: z.array(z.number()) })]) });
  const scores = Object.entries(Annotations.parse(JSON.parse(read('tcpd', 'annotations.json')))).map(
    ([name, byPerson]) => {
      const [{ raw }] = Series.parse(JSON.parse(read('tcpd', `${name}.json`))).series;
      const [low, high] = [Math.min(...raw), Math.max(...raw)];
      const counts = raw.map((value) => 1000 + (10_000 * (value - low)) / (high - low));
      const usual = median(counts.slice(0, counts.length / 10));
      const [best] = (['up', 'down'] as const)
        .flatMap((direction) => findDepartures(counts, usual, { direction, minTimes: 1.2 }))
        .sort((a, b) => b.score - a.score);
      const found = best ? [best.onset, best.end].filter((index) => index < counts.length) : [];
      return [found, []].map((points) => pointScore(points, Object.values(byPerson)));
    },
  );
  const mean = (column: number): string => (sum(scores.map((pair) => pair[column] ?? 0)) / scores.length).toFixed(3);
  return `F1 ${mean(0)}, no change ${mean(1)}, over ${scores.length} series`;
}

/** Looks at each three hours that have three days before them, as a first look would, in both directions. */
function scoreAlarms(): string {
  const Labels = z.record(z.string(), z.object({ windows: z.array(z.tuple([z.string(), z.string()])) }));
  const labels = Labels.parse(JSON.parse(read('nab', 'labels.json')));
  const total = { quiet: 0, alarms: 0, labelled: 0, found: 0 };
  for (const file of filesIn('nab').filter((name) => name.endsWith('.csv'))) {
    const rows = readCsv('nab', file);
    const scale = 1000 / median(rows.map(({ value }) => Number(value)));
    const counts = rows.map(({ value }) => Number(value) * scale);
    const windows = labels[file]?.windows ?? [];
    const found = new Set<unknown>();
    for (let end = 3 * POINTS.day + POINTS.margin + POINTS.window; end <= rows.length; end += POINTS.window) {
      const start = end - POINTS.window - POINTS.margin;
      const own = counts.slice(start, end);
      const around = (at: number): number => sum(counts.slice(Math.max(0, at - 1), at + 2)) / 3;
      const usual = own.map((_, index) => median([1, 2, 3].map((days) => around(start + index - days * POINTS.day))));
      const isAlarm = (['up', 'down'] as const).some((direction) =>
        findDepartures(own, usual, { direction }).some((departure) => departure.end > POINTS.margin),
      );
      const [from = '', to = ''] = [rows[end - POINTS.window]?.timestamp, rows[end - 1]?.timestamp];
      const labelled = windows.find(([first, last]) => first <= to && last >= from);
      if (labelled && isAlarm) found.add(labelled);
      if (!labelled) Object.assign(total, { quiet: total.quiet + 1, alarms: total.alarms + Number(isAlarm) });
    }
    Object.assign(total, { labelled: total.labelled + windows.length, found: total.found + found.size });
  }
  return `an alarm in ${total.alarms} of ${total.quiet} unlabelled looks, and in ${total.found} of ${total.labelled} labelled windows; no change 0 and 0`;
}

console.log(`localisation: ${await scoreLocalisation()}`);
console.log(`TCPD: ${scoreOnsets()}`);
console.log(`NAB: ${scoreAlarms()}`);
