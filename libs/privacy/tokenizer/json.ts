// Tokenizes and restores JSON. Each value is scanned with its key, since a key such as `phone` says what it is.
import { stripVTControlCharacters } from 'node:util';
import { OpsError, parseJson } from '#libs/base';
import { MAX_LABEL_CHARACTERS } from './detectors/label.ts';
import { classifySecretName } from './detectors/named-secret.ts';
import { REMOVED } from '../tokens.ts';

const MAX_DEPTH = 500;
/**
 * How many layers of JSON inside a JSON string are parsed. Writing a layer back doubles its backslashes, so deeper
 * layers are read as text.
 */
const MAX_LAYERS = 4;
/**
 * The longest string whose result is cached. V8 hashes a very long string by its length alone, so a map of such strings
 * would be slow.
 */
const MAX_REMEMBERED_CHARACTERS = 1_000;
const LOOKS_LIKE_JSON = /^[\s[]*\{\s*"/;
/** The keys under which a JSON number may be personal data. Under any other key, it is taken for a count or a time. */
const PERSONAL_KEY =
  /phone|mobile|(?<![a-z])(?:tel|pan|i?tin)(?![a-z])|msisdn|card|rrn|resident|jumin|ssn|social_?security|tax_?id|national_?id|전화|휴대폰|연락처|카드|주민/i;

type Fields = Record<string, unknown>;

interface Position {
  depth: number;
  /** How many layers of JSON inside a string enclose the value. */
  layers: number;
  /** The nearest key above the value. */
  label: string;
  /** The kind of secret, if any key above the value names a secret. */
  secret?: ReturnType<typeof classifySecretName>;
}

const ROOT: Position = { depth: 0, layers: 0, label: '' };

interface Visitor {
  key(key: string): string;
  leaf(value: unknown, position: Position): unknown;
}

function walk(value: unknown, visitor: Visitor, position: Position): unknown {
  if (typeof value !== 'object' || value === null || value instanceof Date) return visitor.leaf(value, position);
  const depth = position.depth + 1;
  if (depth > MAX_DEPTH) {
    throw new OpsError(
      {
        en: `The data is nested more than ${MAX_DEPTH} levels deep. Ask for a flatter result.`,
        ko: `데이터가 ${MAX_DEPTH}단계보다 깊게 중첩되어 있습니다. 더 단순한 형태로 요청해 주세요.`,
      },
      { code: 'value_too_deep' },
    );
  }
  if (Array.isArray(value)) {
    const inside = { ...position, depth };
    return value.map((item) => walk(item, visitor, inside));
  }

  const fields: Fields = {};
  const keys = Object.keys(value);
  for (const [index, key] of keys.entries()) {
    const label = toLabel(key === 'value' ? nameOfPair(value as Fields) : key);
    const secret = position.secret ?? classifySecretName(label);
    let name = visitor.key(key);
    // Two keys that spell one address differently get the same token. Number the later key, so no field is lost.
    while (Object.hasOwn(fields, name)) name = `${name} (${index + 1})`;
    const item = walk((value as Fields)[key], visitor, { depth, layers: position.layers, label, secret });
    if (name === '__proto__') Object.defineProperty(fields, name, { value: item, enumerable: true, writable: true });
    else fields[name] = item;
  }
  return fields;
}

const toLabel = (key: string): string => stripVTControlCharacters(key.slice(-MAX_LABEL_CHARACTERS));

/**
 * Returns the name of a `{name, value}` or `{key, value}` pair. Headers, variables and span attributes use this form.
 */
function nameOfPair({ name, key }: Fields): string {
  const label = name ?? key;
  return typeof label === 'string' ? label : 'value';
}

/**
 * Parses JSON inside a string. Returns undefined for other text, and for JSON with an integer that would be rounded.
 */
function parseNested(text: string): unknown {
  if (!LOOKS_LIKE_JSON.test(text) || /[:,[]\s*-?\d{16}/.test(text)) return undefined;
  return parseJson(text);
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => isDeeperThan(depth - 1, item));
}

export function tokenizeJson(json: unknown, scan: (text: string, label: string) => string): unknown {
  // Cache the results by label and text, because rows repeat their keys and most of their values.
  const seen = new Map<string, Map<string, string>>();
  function tokenize(text: string, label: string): string {
    if (text.length > MAX_REMEMBERED_CHARACTERS) return scan(text, label);
    const underLabel = seen.get(label) ?? new Map<string, string>();
    const tokenized = underLabel.get(text) ?? scan(text, label);
    seen.set(label, underLabel.set(text, tokenized));
    return tokenized;
  }

  const visitor: Visitor = {
    key: (key) => tokenize(key, ''),
    leaf(value, position) {
      if (typeof value === 'number') return tokenizeNumber(value, position);
      if (typeof value !== 'string' || value === '') return value;
      return position.secret ? REMOVED : tokenizeString(value, position);
    },
  };

  function tokenizeNumber(value: number, { secret, label }: Position): unknown {
    if (secret === 'password') return REMOVED;
    if (value < 1e8 || !PERSONAL_KEY.test(label)) return value;
    const text = tokenize(String(value), label);
    return text === String(value) ? value : text;
  }

  function tokenizeString(text: string, position: Position): string {
    const nested = position.layers < MAX_LAYERS ? parseNested(text) : undefined;
    if (nested === undefined || isDeeperThan(MAX_DEPTH, nested)) return tokenize(text, position.label);
    const rewritten = JSON.stringify(walk(nested, visitor, { ...position, depth: 0, layers: position.layers + 1 }));
    // JSON with nothing to hide keeps its layout. It is also scanned as text, because parsing drops a repeated key.
    return tokenize(rewritten === JSON.stringify(nested) ? text : rewritten, position.label);
  }

  return walk(json, visitor, ROOT);
}

export function restoreJson(json: unknown, restore: (text: string) => string): unknown {
  return walk(json, { key: restore, leaf: (value) => (typeof value === 'string' ? restore(value) : value) }, ROOT);
}
