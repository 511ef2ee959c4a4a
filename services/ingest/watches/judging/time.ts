// Watches count time in epoch milliseconds.
export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const iso = (ms: number): string => new Date(ms).toISOString();

/** The period of a form that ends at the instant of its run. */
export const lastMinutes = (ms: number): string => `last ${Math.ceil(ms / MINUTE_MS)} minutes`;
