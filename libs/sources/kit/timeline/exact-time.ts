import { DateTime } from 'luxon';

/** Writes a time to the second. In the hour that a clock change repeats, the offset says which of the two is meant. */
export function exactTime(at: string, timezone: string, format = 'yyyy-MM-dd HH:mm:ss'): string {
  const time = DateTime.fromISO(at, { zone: timezone });
  return time.toFormat(time.getPossibleOffsets().length > 1 ? `${format} ZZ` : format);
}

/** An estimate is marked, and has no seconds, so that it is not taken for an exact time. */
export function timeOf({ at, isEstimate }: { at: string; isEstimate?: true }, timezone: string): string {
  return isEstimate ? exactTime(at, timezone, "yyyy-MM-dd '≈'HH:mm") : exactTime(at, timezone);
}
