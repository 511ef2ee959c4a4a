import { existsSync, readFileSync } from 'node:fs';
import { closest, distance } from 'fastest-levenshtein';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { OpsError } from '#libs/errors';
import type { Catalog } from '#libs/source';
import { Policy } from './policy.ts';

const DEFAULT_FILE = 'opsgate.yaml';
const MAX_FILE_BYTES = 1_000_000;

/** The policy, with each source's own section under the source's name. */
export type Config = Policy & Record<string, unknown>;

type Path = PropertyKey[];

/** Without a file everything has its default. Every fault is reported with its file, line and key. */
export function readPolicy(path: string | undefined, catalogs: Catalog[]): Config {
  const file = path ?? DEFAULT_FILE;
  if (path !== undefined && !existsSync(path)) throw invalid([`${path} does not exist. Check OPSGATE_CONFIG.`]);
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.of();
  if (bytes.length > MAX_FILE_BYTES) throw invalid([`${file} is larger than 1 MB.`]);
  if (bytes.includes(0)) throw invalid([`${file} is not UTF-8 text. Save it as UTF-8.`]);

  const lineCounter = new LineCounter();
  const document = parseDocument(bytes.toString(), { lineCounter, prettyErrors: false });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  if (document.errors.length > 0) throw invalid(document.errors.map(({ pos, message }) => `${at(pos[0])}: ${message}`));

  const schema = Policy.extend(Object.fromEntries(catalogs.map(({ name, policy }) => [name, policy.prefault({})])));
  // A key with nothing after it, as when its entries are commented out, means its default.
  const written: unknown = document.toJS({ reviver: (_, value) => value ?? undefined });
  const parsed = schema.safeParse(written ?? {});
  if (parsed.success) return parsed.data as Config;

  const faults = parsed.error.issues.flatMap((issue): [Path, string][] =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => [[...issue.path, key], unknownKey(key, keysAt(schema, issue.path))])
      : [[issue.path, issue.message]],
  );
  throw invalid(faults.map(([key, why]) => `${at(offsetOf(document, key))}: ${key.join('.') || 'the file'}: ${why}`));
}

function invalid(lines: string[]): OpsError {
  return new OpsError(lines.join('\n'), { code: 'policy_invalid' });
}

function unknownKey(key: string, known: string[]): string {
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
