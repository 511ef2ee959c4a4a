import { z } from 'zod';
import { isRecord } from '#libs/base';
import { ambiguityOf, scalarOf } from './scalar.ts';
import { meantBy, unknownKey } from './spelling.ts';

export type Path = PropertyKey[];
type Shape = z.core.JSONSchema.JSONSchema;

export interface Stray {
  path: Path;
  message: string;
  /** The key that it probably stands for. */
  meant: Path | undefined;
}

const outlines = new WeakMap<z.ZodType, Shape>();

/** What may be written, as JSON Schema. An object with named keys takes no others. */
export function outlineOf(schema: z.ZodType): Shape {
  const outline =
    outlines.get(schema) ??
    z.toJSONSchema(schema, {
      io: 'input',
      target: 'draft-07',
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        if (jsonSchema.properties) jsonSchema.additionalProperties ??= false;
        // Text that is tidied before it is checked would otherwise show as any text.
        const checked = zodSchema instanceof z.ZodPipe && zodSchema.out;
        if (checked instanceof z.ZodEnum) jsonSchema.enum = checked.options;
      },
    });
  outlines.set(schema, outline);
  return outline;
}

/**
 * Finds every key that the schema lacks, at any depth, and gives a meaning to each key with nothing after it:
 * a setting has its default, as when its entries are commented out, and an entry such as a table is listed bare.
 */
export function fit(written: unknown, schema: z.ZodType): { value: unknown; strays: Stray[] } {
  const outline = outlineOf(schema);
  const strays: Stray[] = [];

  function readScalar(text: string, [only, ...others]: Shape[], path: Path): unknown {
    if (!only || others.length > 0) return text;
    const message = ambiguityOf(text, only);
    if (message) strays.push({ path, message, meant: undefined });
    return scalarOf(text, only);
  }

  function visit(value: unknown, declared: unknown[], path: Path): unknown {
    const shapes = declared.flatMap(alternatives);
    if (value === null) return blankOf(shapes);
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
      strays.push(strayAt(path, key, keys, outline));
      return [];
    });
    return Object.fromEntries(entries);
  }

  return { value: visit(written ?? {}, [outline], []), strays };
}

function alternatives(shape: unknown): Shape[] {
  if (!isRecord(shape)) return [];
  const { anyOf, oneOf } = shape as Shape;
  return (anyOf ?? oneOf)?.flatMap(alternatives) ?? [shape];
}

/** Of several kinds of map, the one whose `type` or the like the value names. */
function mapsFor(value: unknown, shapes: Shape[]): Shape[] {
  const maps = shapes.filter(({ type }) => type === 'object');
  const named = maps.filter(({ properties = {} }) =>
    Object.entries(properties).some(
      ([key, shape]) => isRecord(shape) && isRecord(value) && 'const' in shape && shape.const === value[key],
    ),
  );
  return named.length > 0 ? named : maps;
}

function blankOf([only, ...others]: Shape[]): unknown {
  if (others.length > 0) return null;
  return only?.type === 'array' ? [] : only?.type === 'object' ? {} : null;
}

function strayAt(parent: Path, key: string, keys: string[], outline: Shape): Stray {
  const meant = meantBy(key, keys);
  const homes = homesOf(key, outline, []);
  const isMisplaced = homes.length > 0 && (meant === undefined || homes.length === 1);
  const places = homes.map((home) => (home.length > 0 ? `under ${home.join('.')}` : 'at the top level'));
  return {
    path: [...parent, key],
    message: isMisplaced ? `Unknown key here. It belongs ${places.join(' or ')}` : unknownKey(key, keys),
    meant: meant === undefined ? undefined : [...parent, meant],
  };
}

/** Where a key that is only indented wrongly would be right. */
function homesOf(key: string, { properties = {} }: Shape, path: string[]): string[][] {
  const deeper = Object.entries(properties).flatMap(([name, shape]) =>
    alternatives(shape).flatMap((inner) => homesOf(key, inner, [...path, name])),
  );
  return Object.hasOwn(properties, key) ? [path, ...deeper] : deeper;
}
