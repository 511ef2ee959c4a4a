export type Field = [label: string, value: string];

/** The longest label name, as in Loki. Each level of nesting lengthens a name, so this also limits the depth. */
const MAX_LABEL_CHARS = 1_024;

/**
 * Matches one logfmt pair. A quoted value is matched lazily, because a greedy choice between escapes and text overflows
 * V8's stack on a long value.
 */
const LOGFMT_PAIR = /([^\s="]+)(?:=(?:"(.*?(?<!\\)(?:\\\\)*|.*)(?:"|$)|(\S*)))?/gs;

const asLabel = (key: string): string => key.trim().replace(/\W/g, '_').replace(/^\d/, '_$&');

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/**
 * A JSON reviver that keeps numbers as text. An id of 16 digits or more would otherwise be rounded, and then match the
 * wrong lines.
 */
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

/**
 * Extracts the values at `paths` from a JSON line. Without `paths`, it extracts every value except arrays, and joins
 * nested keys with `_`. Returns undefined unless the line is a JSON object.
 */
export function jsonFields(line: string, paths?: [label: string, path: string[]][]): Field[] | undefined {
  if (!line.trimStart().startsWith('{')) return undefined;
  const into = (value: unknown, key: string): unknown =>
    isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  try {
    const object = parseObject(line);
    return paths?.map(([label, path]) => [label, asText(path.reduce(into, object))]) ?? flatten(object, '', []);
  } catch {
    // The line is not JSON, or is nested too deeply to be written out again.
    return undefined;
  }
}

export function logfmtFields(line: string): Field[] {
  return [...line.matchAll(LOGFMT_PAIR)].flatMap(([, key = '', quoted, bare]): Field[] => {
    const value = quoted?.replace(/\\(["\\])/g, '$1') ?? bare;
    return value ? [[asLabel(key), value]] : [];
  });
}
