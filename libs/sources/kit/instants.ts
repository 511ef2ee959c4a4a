// Servers count time from the epoch, each in its own unit. Programs and answers get ISO 8601 text in UTC.

export const epochSeconds = (instant: string): number => Math.floor(Date.parse(instant) / 1_000);

/** A whole second is written with no fraction, which keeps a long series of points short. */
export const isoFromMillis = (millis: number): string => new Date(millis).toISOString().replace('.000', '');

export const isoFromSeconds = (seconds: number): string => isoFromMillis(seconds * 1_000);

/** Always has three decimals, so that log lines and traces can be sorted by this text. */
export const isoFromNanos = (nanos: bigint): string => new Date(Number(nanos / 1_000_000n)).toISOString();
