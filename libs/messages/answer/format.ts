import { formatInstant } from '#libs/base';
import type { Cell, Column } from './answer.ts';

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];
const DECIMAL = /^-?(?:0|[1-9]\d{0,99})(?:\.\d+)?$/;
/** Percentages that should add up to 100 may miss it by this much, because of floating-point error. */
const FLOAT_ERROR = 1e-9;
const counts = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });
const smallAmounts = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** Uses decimal units (1 kB is 1,000 B), as providers' dashboards do. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(Math.abs(bytes), 1)) / 3), BYTE_UNITS.length - 1);
  return power === 0 ? `${formatCount(bytes)} B` : `${(bytes / 1000 ** power).toFixed(2)} ${BYTE_UNITS[power]}`;
}

/** Formats a number with thousands separators. A small amount never rounds to zero. */
export function formatCount(count: number): string {
  return (Math.abs(count) < 1 ? smallAmounts : counts).format(count);
}

/** Formats a percentage. A value that is only close to 0% or 100% is never rounded to exactly that. */
export function formatPercent(percent: number): string {
  if (percent > 0 && percent < 0.005) return '<0.01%';
  const rounded = percent.toFixed(2);
  if (rounded === '-0.00') return `${formatCount(percent)}%`;
  if (rounded !== '100.00' || percent > 100 - FLOAT_ERROR) return `${rounded}%`;
  return `${percent.toFixed(Math.ceil(-Math.log10(100 - percent)))}%`;
}

/** Whether a cell is a number, or a number as text. SQL returns decimals as text so that no digit is lost. */
export function isNumeric(cell: Cell): boolean {
  return typeof cell === 'number' || (cell !== null && DECIMAL.test(cell));
}

export function formatCell(cell: Cell, kind: Column['kind'], timezone: string): string {
  if (cell === null || cell === '') return '–';
  if (typeof cell === 'string') {
    if (kind === 'time') return formatInstant(cell, timezone);
    if (kind === 'text' || !isNumeric(cell)) return cell;
    if (kind === 'count') return cell.replace(/\d+/, (whole) => counts.format(BigInt(whole)));
  }
  const formats = {
    text: String,
    time: String,
    count: formatCount,
    bytes: formatBytes,
    percent: formatPercent,
    ms: (ms: number) => `${formatCount(ms)} ms`,
  };
  return formats[kind](Number(cell));
}
