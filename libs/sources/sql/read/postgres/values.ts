import pg from 'pg';
import { parseExactJson } from '#libs/privacy';
import { exactNumber, float, timestamp, type Field } from '../driver/index.ts';

type Decode = Field['decode'];

const TEXT_ARRAY: number = 1009;
const splitArray = pg.types.getTypeParser(TEXT_ARRAY) as (text: string) => unknown;

/** A type's id, the id of an array of it, and how to read it. Any other type stays text. */
const TYPES: Record<string, [number, number, Decode]> = {
  bool: [16, 1000, (text) => text === 't'],
  int2: [21, 1005, exactNumber],
  int4: [23, 1007, exactNumber],
  int8: [20, 1016, exactNumber],
  numeric: [1700, 1231, exactNumber],
  float4: [700, 1021, float],
  float8: [701, 1022, float],
  json: [114, 199, parseExactJson],
  jsonb: [3802, 3807, parseExactJson],
  timestamp: [1114, 1115, timestamp],
  timestamptz: [1184, 1185, timestamp],
  date: [1082, 1182, String],
  text: [25, TEXT_ARRAY, String],
  varchar: [1043, 1015, String],
  bpchar: [1042, 1014, String],
  uuid: [2950, 2951, String],
};

function decodeItems(item: unknown, decode: Decode): unknown {
  if (Array.isArray(item)) return item.map((inner) => decodeItems(inner, decode));
  return typeof item === 'string' ? decode(item) : item;
}

const DECODERS = new Map(
  Object.values(TYPES).flatMap(([id, arrayId, decode]): [number, Decode][] => [
    [id, decode],
    [arrayId, (text) => decodeItems(splitArray(text), decode)],
  ]),
);

export const decoderFor = (typeId: number): Decode => DECODERS.get(typeId) ?? String;
