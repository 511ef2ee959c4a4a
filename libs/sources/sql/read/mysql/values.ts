import mysql, { type FieldPacket } from 'mysql2';
import { parseExactJson } from '#libs/privacy';
import type { Scalar } from '../guard/grammar.ts';
import { exactNumber, float, timestamp, type Field } from '../driver/index.ts';

const { TINY, SHORT, INT24, LONG, LONGLONG, YEAR, NEWDECIMAL, FLOAT, DOUBLE, DATETIME, TIMESTAMP, BIT } = mysql.Types;

const DECODERS: [number[], Field['decode']][] = [
  [[TINY, SHORT, INT24, LONG, LONGLONG, YEAR, NEWDECIMAL], exactNumber],
  [[BIT], (hex) => exactNumber(String(BigInt(hex)))],
  [[DOUBLE], float],
  [[FLOAT], single],
  [[DATETIME, TIMESTAMP], timestamp],
  [[mysql.Types.JSON], parseExactJson],
];

/** Rounds a FLOAT to the fewest digits that identify it. Further digits are noise from widening it to a double. */
function single(text: string): number {
  const value = Number(text);
  const rounded = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return rounded.find((one) => Math.fround(one) === value) ?? value;
}

export function toField({ name, columnType = -1, extendedFormat }: FieldPacket): Field {
  // MariaDB stores JSON as text, and marks such a column in `extendedFormat`.
  if (extendedFormat === 'json') return { name, decode: parseExactJson };
  return { name, decode: DECODERS.find(([types]) => types.includes(columnType))?.[1] ?? String };
}

export function textOf(cell: string | number | Buffer | null): string | null {
  if (cell === null) return null;
  return Buffer.isBuffer(cell) ? `0x${cell.toString('hex')}` : String(cell);
}

/** Replaces an instant's `Z` with `+00:00`. MySQL converts an offset to the session's zone, but ignores a `Z`. */
export function toParameter(value: Scalar): Scalar {
  return typeof value === 'string' ? value.replace(/^(\d{4}-\d\d-\d\dT\d\d:\d\d:[\d.]+)Z$/, '$1+00:00') : value;
}
