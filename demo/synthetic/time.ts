export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Formats a time as Cloudflare's REST API does, with microseconds. */
export function timestamp(time: number): string {
  return new Date(time).toISOString().replace('Z', '000Z');
}

export function floorTo(time: number, step: number): number {
  return Math.floor(time / step) * step;
}
