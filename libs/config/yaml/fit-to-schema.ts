// Prepares parsed YAML for a Zod schema. It walks the value beside the schema's JSON Schema, converts scalars to the
// type that is expected, and collects the keys that do not belong, each with a hint.
import { z } from 'zod';
import { isRecord } from '#libs/base';
import { likelySpelling, unknownNameMessage } from './spelling.ts';

export type Path = PropertyKey[];
type Shape = z.core.JSONSchema.JSONSchema;

/** An unknown key, or a number that could mean two things. */
interface Misfit {
  path: Path;
  message: string;
  /** For an unknown key, the path of the key that the writer probably meant. */
  meant: Path | undefined;
}

const jsonSchemas = new WeakMap<z.ZodType, Shape>();

/** Converts a Zod schema to a JSON Schema of what a file may contain. An object with named keys accepts no others. */
export function toJsonSchema(schema: z.ZodType): Shape {
  const converted =
    jsonSchemas.get(schema) ??
    z.toJSONSchema(schema, {
      io: 'input',
      target: 'draft-07',
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        if (jsonSchema.properties) jsonSchema.additionalProperties ??= false;
        // An enum that is trimmed or lower-cased before it is checked would otherwise appear to accept any string.
        const checked = zodSchema instanceof z.ZodPipe && zodSchema.out;
        if (checked instanceof z.ZodEnum) jsonSchema.enum = checked.options;
      },
    });
  jsonSchemas.set(schema, converted);
  return converted;
}

/**
 * Converts scalars to the types that the schema expects, and collects the misfits. It also gives a meaning to a key
 * that has no value. Such a setting gets its default, for example when all its entries are commented out. Such an entry
 * of a map, for example a table's name, is listed with no settings.
 */
export function fitToSchema(written: unknown, schema: z.ZodType): { value: unknown; misfits: Misfit[] } {
  const jsonSchema = toJsonSchema(schema);
  const misfits: Misfit[] = [];

  function readScalar(text: string, [only, ...others]: Shape[], path: Path): unknown {
    if (!only || others.length > 0) return text;
    const message = describeAmbiguity(text, only);
    if (message) misfits.push({ path, message, meant: undefined });
    return convertScalar(text, only);
  }

  function visit(value: unknown, declared: unknown[], path: Path): unknown {
    const shapes = declared.flatMap(alternatives);
    if (value === null) return emptyValue(shapes);
    if (typeof value === 'string') return readScalar(value, shapes, path);
    if (Array.isArray(value)) {
      const items = shapes.map((shape) => shape.items);
      return value.map((item: unknown, index) => visit(item, items, [...path, index]));
    }
    const maps = mapsFor(value, shapes);
    if (!isRecord(value) || maps.length === 0) return value;

    const keys = [...new Set(maps.flatMap(({ properties = {} }) => Object.keys(properties)))];
    const others = maps.flatMap(({ additionalProperties }) => additionalProperties || []);
    const entries = Object.entries(value).flatMap(([key, inner]): [string, unknown][] => {
      if (keys.includes(key)) {
        const named = maps.map(({ properties }) => properties?.[key]);
        return inner === null ? [] : [[key, visit(inner, named, [...path, key])]];
      }
      if (others.length > 0) return [[key, visit(inner, others, [...path, key])]];
      misfits.push(describeUnknownKey(path, key, keys, jsonSchema));
      return [];
    });
    return Object.fromEntries(entries);
  }

  return { value: visit(written ?? {}, [jsonSchema], []), misfits };
}

function alternatives(shape: unknown): Shape[] {
  if (!isRecord(shape)) return [];
  const { anyOf, oneOf } = shape as Shape;
  return (anyOf ?? oneOf)?.flatMap(alternatives) ?? [shape];
}

/**
 * Returns the shapes that describe objects. In a discriminated union, it returns only the shape whose constant field,
 * such as `type`, matches the value.
 */
function mapsFor(value: unknown, shapes: Shape[]): Shape[] {
  const maps = shapes.filter(({ type }) => type === 'object');
  const named = maps.filter(({ properties = {} }) =>
    Object.entries(properties).some(
      ([key, shape]) => isRecord(shape) && isRecord(value) && 'const' in shape && shape.const === value[key],
    ),
  );
  return named.length > 0 ? named : maps;
}

function emptyValue([only, ...others]: Shape[]): unknown {
  if (others.length > 0) return null;
  return only?.type === 'array' ? [] : only?.type === 'object' ? {} : null;
}

function describeUnknownKey(parent: Path, key: string, keys: string[], jsonSchema: Shape): Misfit {
  const meant = likelySpelling(key, keys);
  const parents = parentsOfKey(key, jsonSchema, []);
  const isMisplaced = parents.length > 0 && (meant === undefined || parents.length === 1);
  const places = parents.map((where) => (where.length > 0 ? `under ${where.join('.')}` : 'at the top level'));
  return {
    path: [...parent, key],
    message: isMisplaced ? `Unknown key here. It belongs ${places.join(' or ')}` : unknownNameMessage(key, keys),
    meant: meant === undefined ? undefined : [...parent, meant],
  };
}

/** The paths under which this key would be valid, in case it is only indented wrongly. */
function parentsOfKey(key: string, { properties = {} }: Shape, path: string[]): string[][] {
  const deeper = Object.entries(properties).flatMap(([name, shape]) =>
    alternatives(shape).flatMap((inner) => parentsOfKey(key, inner, [...path, name])),
  );
  return Object.hasOwn(properties, key) ? [path, ...deeper] : deeper;
}

const NUMBER = /^(?:[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|0x[\da-f]+|0o[0-7]+)$/i;

const isNumeric = ({ type }: Shape): boolean => type === 'integer' || type === 'number';

/** Reads text such as "10", 300,000 or yes as a number or a boolean, where the schema wants one. */
function convertScalar(text: string, shape: Shape): unknown {
  if (shape.type === 'boolean') return z.stringbool().safeParse(text).data ?? text;
  if (shape.type === 'integer' && /^[1-9]\d{0,2}([,_]\d{3})+$/.test(text)) return Number(text.replaceAll(/[,_]/g, ''));
  return isNumeric(shape) && NUMBER.test(text) ? Number(text) : text;
}

/**
 * Returns an error message for an ambiguous number such as 300.000, which in many countries means 300,000. A real
 * fraction would not end in a zero.
 */
function describeAmbiguity(text: string, shape: Shape): string | undefined {
  if (!isNumeric(shape) || !/^[1-9]\d{0,2}\.\d{2}0$/.test(text)) return undefined;
  const thousands = Number(text.replace('.', ''));
  if (shape.type === 'number' && thousands > (shape.maximum ?? Infinity)) return undefined;
  return `${text} could mean ${Number(text)} or ${thousands}. Write one of those`;
}
