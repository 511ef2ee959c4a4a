import { isRecord } from '#libs/base';
import { REMOVED, withoutSecrets } from '#libs/privacy';
import { MASK } from '../../catalog/mask.ts';

const SECRET_FIELD = /(?:secret|password|token|psk|credentials?|(?:private|api|access|secret|custom)_?key)$/i;
const HEADER_FIELD = /^(?:add_)?headers?$/;
const CACHE_KEY_FIELD = /^(?:custom_key|cache_key_fields|vary)$/;
const FREE_TEXT_FIELD = /^(?:description|notes?|comment)$/;
const AUDITED_VALUE = /^(?:old|new)Value$/;

/** The phase whose rules set response headers. Visitors receive those headers, so the values are not secret. */
const PUBLIC_PHASE = 'http_response_headers_transform';

const LITERAL = String.raw`(?:"(?:[^"\\]|\\.)*"|r#+".*?"#+|r"[^"]*"|\{[^}]*\})`;
const SECRET_NAME = '[^"]{0,64}(?:auth|key|token|secret|pass|sig|cookie|session|verify)[^"]{0,64}';
/**
 * Matches a secret in a rule's expression: the key of a signature check, or a value that is compared with a header
 * whose name suggests a secret.
 */
const SECRET_OPERAND = new RegExp(
  String.raw`(is_timed_hmac_valid_v0\(\s*|\["${SECRET_NAME}"\](?:\[[\d*]+\])?\)?\s*(?:eq|ne|==|!=|contains|in)\s*)${LITERAL}`,
  'gi',
);

/** Masks the secrets in the settings that allowed routes return. Field names are kept, to show which fields are set. */
export function maskSecrets(value: unknown): unknown {
  return mask(value, '', true);
}

function mask(value: unknown, key: string, hideHeaders: boolean): unknown {
  if (typeof value === 'string') return maskText(value, key);
  if (Array.isArray(value)) return value.map((item) => mask(item, key, hideHeaders));
  if (!isRecord(value)) return value;

  const hide = hideHeaders && value.phase !== PUBLIC_PHASE && !CACHE_KEY_FIELD.test(key);
  const isBinding = value.type === 'plain_text' || value.type === 'secret_text';
  return mapValues(value, (inner, name) => {
    if (isBinding && (name === 'text' || name === 'value')) return MASK;
    if (isRecord(inner) && (name === 'env_vars' || (hide && HEADER_FIELD.test(name)))) {
      return mapValues(inner, (entry, entryName) => (/^host$/i.test(entryName) ? entry : maskEntry(entry)));
    }
    return mask(inner, name, hide);
  });
}

function maskEntry(entry: unknown): unknown {
  if (Array.isArray(entry)) return entry.map(maskEntry);
  if (!isRecord(entry)) return entry === null ? null : MASK;
  return mapValues(entry, (inner, name) => (name === 'type' || name === 'operation' ? inner : MASK));
}

function maskText(text: string, key: string): string {
  if (text !== '' && SECRET_FIELD.test(key)) return MASK;
  if (FREE_TEXT_FIELD.test(key)) return withoutSecrets(text).replaceAll(REMOVED, MASK);
  if (key === 'expression') return text.replaceAll(SECRET_OPERAND, `$1"${MASK}"`);
  if (!AUDITED_VALUE.test(key) || !/^\s*[[{]/.test(text)) return text;
  try {
    // An audit entry quotes the changed object as JSON text.
    return JSON.stringify(maskSecrets(JSON.parse(text)));
  } catch {
    return text;
  }
}

function mapValues(record: Record<string, unknown>, map: (value: unknown, key: string) => unknown): object {
  const mapped = { ...record };
  for (const name in mapped) mapped[name] = map(mapped[name], name);
  return mapped;
}
