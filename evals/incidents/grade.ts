// Grades a first look against the incident that was planted.
import { SLICE_COLUMNS, trafficRows, type Slice, type TrafficRow, type Truth, type Zone } from '#demo';
import type { Examination } from '#libs/sources/kit';

const MINUTE = 60_000;
const ONSET_MINUTES = 5;

/** Only the first finding counts, and nothing in it is right unless its symptom is. */
export function grade(
  { findings }: Examination,
  truth: Truth,
  zone: Zone,
  now: number,
): Record<'symptom' | 'slice' | 'onset' | 'end' | 'alone', boolean> {
  const [first] = findings;
  const finding = first?.symptom === truth.symptom ? first : undefined;
  const isNear = (said: string, time: number): boolean => Math.abs(Date.parse(said) - time) <= ONSET_MINUTES * MINUTE;
  return {
    symptom: !!finding,
    slice: !!finding && selectSameRows(finding.where, truth, zone, now),
    onset: !!finding && isNear(finding.onset, truth.onset),
    end: !!finding && (finding.end && truth.end ? isNear(finding.end, truth.end) : !finding.end && !truth.end),
    alone: !!finding && findings.length === 1,
  };
}

function selectSameRows(where: Slice, { symptom, slice, onset, end }: Truth, zone: Zone, now: number): boolean {
  // The requests that a drop took away are not there to compare, so the hours before it count too.
  const since = symptom === 'drop' ? onset - 180 * MINUTE : onset;
  const holds = (each: Slice, row: TrafficRow): boolean =>
    Object.entries(each).every(([field, value]) => String(row[SLICE_COLUMNS[field as keyof Slice]]) === value);
  return trafficRows(zone, { since, until: end ?? now }).every((row) => holds(where, row) === holds(slice, row));
}
