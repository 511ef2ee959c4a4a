export type Field = [label: string, value: string];

const LOGFMT_PAIR = /([^\s="]+)(?:=(?:"((?:[^"\\]|\\.)*)"?|(\S*)))?/gs;

const asLabel = (key: string): string => key.trim().replace(/\W/g, '_').replace(/^\d/, '_$&');

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** An id of 16 digits or more would be rounded, and then match the wrong lines. */
const keepDigits = (_: string, value: unknown, context?: { source?: string }): unknown =>
  typeof value === 'number' ? context?.source : value;

function parseObject(line: string): Record<string, unknown> | undefined {
  if (!line.trimStart().startsWith('{')) return undefined;
  try {
    return JSON.parse(line, /[:,[]\s*-?\d{16}/.test(line) ? keepDigits : undefined) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

function textOf(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function flatten(object: Record<string, unknown>, prefix: string): Field[] {
  return Object.entries(object).flatMap(([key, value]): Field[] => {
    if (Array.isArray(value)) return [];
    return isObject(value) ? flatten(value, `${prefix}${key}_`) : [[asLabel(prefix + key), textOf(value)]];
  });
}

/** The values at `paths`, or else all but the arrays, nested keys joined by `_`. Undefined unless the line is an object. */
export function jsonFields(line: string, paths?: [label: string, path: string[]][]): Field[] | undefined {
  const object = parseObject(line);
  if (!object) return undefined;
  const into = (value: unknown, key: string): unknown =>
    isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return paths?.map(([label, path]) => [label, textOf(path.reduce(into, object))]) ?? flatten(object, '');
}

export function logfmtFields(line: string): Field[] {
  return [...line.matchAll(LOGFMT_PAIR)].flatMap(([, key = '', quoted, bare]): Field[] => {
    const value = quoted?.replace(/\\(["\\])/g, '$1') ?? bare;
    return value ? [[asLabel(key), value]] : [];
  });
}
