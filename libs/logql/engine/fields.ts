export type Field = [label: string, value: string];

/** As in Loki. Each level of nesting lengthens a name, so this bounds the depth too. */
const MAX_LABEL_CHARS = 1_024;

/** A quoted value is read lazily: a greedy choice between escapes and text overflows V8's stack on a long one. */
const LOGFMT_PAIR = /([^\s="]+)(?:=(?:"(.*?(?<!\\)(?:\\\\)*|.*)(?:"|$)|(\S*)))?/gs;

const asLabel = (key: string): string => key.trim().replace(/\W/g, '_').replace(/^\d/, '_$&');

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** An id of 16 digits or more would be rounded, and then match the wrong lines. */
const keepDigits = (_: string, value: unknown, context?: { source?: string }): unknown =>
  typeof value === 'number' ? context?.source : value;

function parseObject(line: string): Record<string, unknown> {
  return JSON.parse(line, /[:,[]\s*-?\d{16}/.test(line) ? keepDigits : undefined) as Record<string, unknown>;
}

function asText(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function flatten(object: Record<string, unknown>, prefix: string, fields: Field[]): Field[] {
  for (const [key, value] of Object.entries(object)) {
    if (Array.isArray(value) || prefix.length + key.length > MAX_LABEL_CHARS) continue;
    if (isObject(value)) flatten(value, `${prefix}${key}_`, fields);
    else fields.push([asLabel(prefix + key), asText(value)]);
  }
  return fields;
}

/** The values at `paths`, or else all but the arrays, nested keys joined by `_`. Undefined unless the line is an object. */
export function jsonFields(line: string, paths?: [label: string, path: string[]][]): Field[] | undefined {
  if (!line.trimStart().startsWith('{')) return undefined;
  const into = (value: unknown, key: string): unknown =>
    isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  try {
    const object = parseObject(line);
    return paths?.map(([label, path]) => [label, asText(path.reduce(into, object))]) ?? flatten(object, '', []);
  } catch {
    // It is no JSON, or too deep to be written out again.
    return undefined;
  }
}

export function logfmtFields(line: string): Field[] {
  return [...line.matchAll(LOGFMT_PAIR)].flatMap(([, key = '', quoted, bare]): Field[] => {
    const value = quoted?.replace(/\\(["\\])/g, '$1') ?? bare;
    return value ? [[asLabel(key), value]] : [];
  });
}
