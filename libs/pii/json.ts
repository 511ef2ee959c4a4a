import { OpsError } from '#libs/errors';
import { secretKindOf } from './named-secret.ts';
import { REMOVED } from './token.ts';

const MAX_DEPTH = 500;
const LOOKS_LIKE_JSON = /^\s*(?:\[\s*)*\{\s*"/;
/** A bare number is a count or a time, unless its key says otherwise. */
const PERSONAL_KEY = /phone|mobile|^tel$|msisdn|card|^pan$|rrn|resident|jumin|ssn|전화|휴대폰|연락처|카드|주민/i;

type Fields = Record<string, unknown>;

interface Place {
  depth: number;
  /** The nearest key above. */
  label: string;
  /** Set from a key that names a secret, all the way down. */
  secret?: ReturnType<typeof secretKindOf>;
}

const ROOT: Place = { depth: 0, label: '' };

interface Visitor {
  key(key: string): string;
  leaf(value: unknown, place: Place): unknown;
}

function walk(value: unknown, visitor: Visitor, place: Place): unknown {
  if (typeof value !== 'object' || value === null || value instanceof Date) return visitor.leaf(value, place);
  const depth = place.depth + 1;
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
    const inside = { ...place, depth };
    return value.map((item) => walk(item, visitor, inside));
  }

  const fields = new Map<string, unknown>();
  for (const [key, item] of Object.entries(value)) {
    const label = key === 'value' ? nameOfPair(value as Fields) : key;
    const name = visitor.key(key);
    // Two spellings of one address get one token, and neither field may be lost.
    fields.set(
      fields.has(name) ? `${name} (${fields.size + 1})` : name,
      walk(item, visitor, { depth, label, secret: place.secret ?? secretKindOf(label) }),
    );
  }
  return Object.fromEntries(fields);
}

/** Headers, variables and span attributes come as `{name, value}` or `{key, value}`. */
function nameOfPair({ name, key }: Fields): string {
  const label = name ?? key;
  return typeof label === 'string' ? label : 'value';
}

/** Undefined for other text, and for JSON with an integer that parsing would round. */
function parseNested(text: string): unknown {
  if (!LOOKS_LIKE_JSON.test(text) || /[:,[]\s*-?\d{16}/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function tokenizeJson(json: unknown, scan: (text: string, label: string) => string): unknown {
  // Rows repeat their keys and most of their values.
  const seen = new Map<string, Map<string, string>>();
  function tokenize(text: string, label: string): string {
    const underLabel = seen.get(label) ?? new Map<string, string>();
    const tokenized = underLabel.get(text) ?? scan(text, label);
    seen.set(label, underLabel.set(text, tokenized));
    return tokenized;
  }

  const visitor: Visitor = {
    key: (key) => tokenize(key, ''),
    leaf(value, place) {
      if (typeof value === 'number') return tokenizeNumber(value, place);
      if (typeof value !== 'string' || value === '') return value;
      return place.secret ? REMOVED : tokenizeString(value, place);
    },
  };

  function tokenizeNumber(value: number, { secret, label }: Place): unknown {
    if (secret === 'password') return REMOVED;
    if (value < 1e8 || !PERSONAL_KEY.test(label)) return value;
    const text = tokenize(String(value), label);
    return text === String(value) ? value : text;
  }

  function tokenizeString(text: string, place: Place): string {
    const nested = parseNested(text);
    const rewritten = nested === undefined ? text : JSON.stringify(walk(nested, visitor, place));
    // JSON with nothing to hide keeps its layout. It is read as text too, since parsing drops a repeated key.
    return tokenize(rewritten === JSON.stringify(nested) ? text : rewritten, place.label);
  }

  return walk(json, visitor, ROOT);
}

export function restoreJson(json: unknown, restore: (text: string) => string): unknown {
  return walk(json, { key: restore, leaf: (value) => (typeof value === 'string' ? restore(value) : value) }, ROOT);
}
