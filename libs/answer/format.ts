import { formatInstant } from '#libs/time';
import type { Cell, Column } from './answer.ts';

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];
const counts = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });
const smallAmounts = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** Decimal units, as on Cloudflare's dashboard. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(Math.abs(bytes), 1)) / 3), BYTE_UNITS.length - 1);
  return power === 0 ? `${formatCount(bytes)} B` : `${(bytes / 1000 ** power).toFixed(2)} ${BYTE_UNITS[power]}`;
}

/** A small amount never rounds to zero. */
export function formatCount(count: number): string {
  return (Math.abs(count) < 1 ? smallAmounts : counts).format(count);
}

export function formatPercent(percent: number): string {
  return percent > 0 && percent < 0.005 ? '<0.01%' : `${percent.toFixed(2)}%`;
}

export function formatCell(cell: Cell, kind: Column['kind'], timezone: string): string {
  if (cell === null || cell === '') return '–';
  if (typeof cell === 'string') return kind === 'time' ? formatInstant(cell, timezone) : cell;
  const formats = { text: String, time: String, count: formatCount, bytes: formatBytes, percent: formatPercent };
  return formats[kind](cell);
}
