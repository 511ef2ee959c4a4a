import { readFileSync, statSync } from 'node:fs';
import { closest, distance } from 'fastest-levenshtein';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { OpsError } from '#libs/errors';

const MAX_FILE_BYTES = 1_000_000;

type Path = PropertyKey[];

export interface YamlFile<Value> {
  value: Value;
  /** The line on which a key is written. */
  lineOf: (path: Path) => number;
}

export function fileFault(...lines: string[]): OpsError {
  return new OpsError(lines.join('\n'), { code: 'file_invalid' });
}

/** A file that a person wrote. */
export function readText(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw fileFault(`${file} is not a file.`);
  if (stats.size > MAX_FILE_BYTES) throw fileFault(`${file} is larger than 1 MB.`);
  const text = new TextDecoder().decode(readFileSync(file));
  if (/[\0\uFFFD]/.test(text)) throw fileFault(`${file} is not UTF-8 text. Save it as UTF-8.`);
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  return text.replaceAll(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
}

/** Every fault is reported with its file, line and key. */
export function readYaml<Value>(file: string, schema: z.ZodType<Value>): YamlFile<Value> {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(file), { lineCounter, prettyErrors: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  if (document.errors.length > 0) {
    throw fileFault(...document.errors.map(({ pos, message }) => `${file}:${lineAt(pos[0])}: ${message}`));
  }

  const lineOf = (path: Path): number => lineAt(offsetOf(document, path));
  // A key with nothing after it, as when its entries are commented out, means its default.
  const written: unknown = document.toJS({ reviver: (_, value) => value ?? undefined });
  const parsed = schema.safeParse(written ?? {});
  if (parsed.success) return { value: parsed.data, lineOf };

  const faults = parsed.error.issues.flatMap((issue): [Path, string][] =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => [[...issue.path, key], unknownKey(key, keysAt(schema, issue.path))])
      : [[issue.path, issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message]],
  );
  throw fileFault(...faults.map(([key, why]) => `${file}:${lineOf(key)}: ${key.join('.') || 'the file'}: ${why}`));
}

export function unknownKey(key: string, known: string[]): string {
  if (known.length === 0) return 'Unknown key';
  const nearest = closest(key, known);
  return distance(key.toLowerCase(), nearest.toLowerCase()) <= 3
    ? `Unknown key. Did you mean ${nearest}?`
    : `Unknown key. The keys here are ${known.join(', ')}`;
}

function keysAt(schema: z.ZodType, path: Path): string[] {
  let node: z.core.JSONSchema._JSONSchema | undefined = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  for (const key of path) {
    node = typeof node === 'object' ? (node.properties?.[String(key)] ?? node.additionalProperties) : undefined;
  }
  return Object.keys((typeof node === 'object' && node.properties) || {});
}

/** Where a key or list item is written, or else the nearest thing that holds it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
