// The last read of a finding, inside its slice: the minutes of its onset and end, and the kinds of its bad events.
import { OpsError } from '#libs/base';
import type { Query } from '../forms/measure/dataset.ts';
import { isoFromMillis } from '../instants.ts';
import type { Finding, Slice } from './finding.ts';
import { MINUTE, startsOf } from './frame.ts';
import type { Abnormal } from './judge.ts';
import type { Located } from './locate.ts';
import type { Result, Span } from './reading.ts';
import { sum, type Direction } from './score.ts';
import { requestSeries } from './series.ts';
import { findStep } from './step.ts';
import { figureOf, pointsOf } from './sums.ts';
import type { Examinable, Symptom } from './symptom.ts';
import { conditionsOf, requestTotals } from './totals.ts';
import { inSamples, trackOf } from './track.ts';

/** How far an onset or an end is looked for on each side of where the whole put it: this long, or two intervals. */
const REACH = 30 * MINUTE;
/** The percentage of the change from which one kind of bad event counts as the only one. */
const NEARLY_ALL = 85;
/** A kind with a lower percentage than this is noise. */
const NEGLIGIBLE = 2;

interface Request<Value> {
  queries: Query[];
  resultOf: (results: (query: Query) => Result) => Value;
}

/** If a part of this read fails, the finding keeps the times that the whole gave, and has no split. */
export function requestFinding(
  source: Examinable,
  member: string,
  abnormal: Abnormal,
  { comparison, where, share, within }: Located,
): Request<Finding> {
  const { name, symptom, change, frame } = abnormal;
  const reach = Math.max(REACH, 2 * frame.grain);
  const lastMinute = symptom.per ? frame.to : Math.min(frame.to, frame.settled);
  const edge = (isKnown: boolean, span: Span, direction: Direction): Request<number | undefined> | undefined =>
    isKnown && span.from < span.to ? requestStep(source, abnormal, where, span, direction) : undefined;

  const onset = edge(
    !change.beganEarlier,
    { from: Math.max(frame.from, change.from - reach), to: Math.min(change.to, change.from + reach, lastMinute) },
    symptom.direction,
  );
  const end = edge(
    change.hasEnded,
    { from: Math.max(change.from, change.to - reach), to: Math.min(change.to + reach, lastMinute) },
    symptom.direction === 'up' ? 'down' : 'up',
  );
  const split = symptom.split && requestSplit(comparison, where, symptom.split);

  return {
    queries: [onset, end, split].flatMap((request) => request?.queries ?? []),
    resultOf(results) {
      const steps = { from: onset?.resultOf(results) ?? change.from, to: end?.resultOf(results) ?? change.to };
      const { from, to } = steps.from < steps.to ? steps : change;
      const parts = split?.resultOf(results) ?? [];
      const kind = onlyKind(parts, symptom.split?.[0]);
      return {
        symptom: name,
        member,
        onset: isoFromMillis(from),
        end: change.hasEnded ? isoFromMillis(to) : null,
        beganEarlier: change.beganEarlier,
        figure: figureOf(symptom, change.bad, change.total) ?? 0,
        usual: figureOf(symptom, change.usual, change.total) ?? 0,
        unit: symptom.unit,
        where: { ...where, ...kind?.keys },
        share: (share * (kind?.share ?? 100)) / 100,
        ...(within && { within }),
        split: parts,
        points: pointsOf(symptom, abnormal),
      };
    },
  };
}

/** A slice shows a step more sharply than the whole, in which it may be a small part. */
function requestStep(
  source: Examinable,
  { symptom: given }: Abnormal,
  slice: Slice,
  span: Span,
  direction: Direction,
): Request<number | undefined> {
  // The slice of an attack is empty before it, and so has no share to step up from. Its number of bad events does.
  const isCounted = given.unit === 'percent' && given.direction === 'up';
  const symptom = isCounted ? asCount(given) : given;
  const request = requestSeries(source, [symptom], { spans: [span], grain: MINUTE }, conditionsOf(slice));
  return {
    queries: request.queries,
    resultOf(results) {
      const series = request.seriesOf(results, symptom);
      if (series instanceof OpsError) return undefined;
      const starts = startsOf(span, MINUTE);
      const track = trackOf(symptom, starts.map(series));
      return starts[findStep(inSamples(track), inSamples(track, track.total), direction) ?? -1];
    },
  };
}

function requestSplit(comparison: Located['comparison'], slice: Slice, by: string[]): Request<Finding['split']> {
  // Each kind is a part of the bad events, so all kinds share one total, and need no lists of their own for it.
  const request = requestTotals({ ...comparison, symptom: asCount(comparison.symptom) }, slice, by);
  return {
    queries: request.queries,
    resultOf(results) {
      const groups = request.groupsOf(results);
      const parts = (groups instanceof OpsError ? [] : groups).map(({ keys, counts: { now, before } }) => ({
        keys: Object.fromEntries(by.map((field, index) => [field, keys[index] ?? ''])),
        excess: Math.max(0, now.bad - (before.bad * now.total) / before.total),
      }));
      const all = sum(parts.map(({ excess }) => excess));
      return parts
        .map(({ keys, excess }) => ({ keys, share: (100 * excess) / all }))
        .filter(({ share }) => share >= NEGLIGIBLE)
        .sort((a, b) => b.share - a.share);
    },
  };
}

function asCount(symptom: Symptom): Symptom {
  const { per: _, ...counted } = symptom;
  return { ...counted, unit: 'perMinute' };
}

function onlyKind(parts: Finding['split'], field = ''): Finding['split'][number] | undefined {
  return [...Map.groupBy(parts, ({ keys }) => keys[field] ?? '')]
    .map(([value, own]) => ({ keys: { [field]: value }, share: sum(own.map(({ share }) => share)) }))
    .find(({ share }) => share >= NEARLY_ALL);
}
