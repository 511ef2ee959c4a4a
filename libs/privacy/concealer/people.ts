import { isRecord, OpsError } from '#libs/base';
import type { Concealer } from './concealer.ts';
import { personValuesIn, snakeCase, type PersonKind } from './person-keys.ts';

const MAX_VALUES = 1_000_000;
/** Noted values are indexed by this many of their first characters. */
const HEAD_CHARS = 2;
/**
 * Matches each word at which a noted value could begin. Korean glues words onto a name, so a run of Hangul counts as a
 * separate word. A token and a terminal colour code also count as separate words.
 */
const WORD = /\[[A-Z]+_[\da-f]{12}\]|\[[\d;]{1,40}m|\\[nt]|\p{Script=Hangul}+|(?:(?!\p{Script=Hangul})[\p{L}\d])+/gu;
const LEADING_MARKS = /^[^\p{L}\d]+/u;
const SPACED_SCRIPT = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d]/u;
/** Matches values that are too short to search for inside a text. "Al" or "이" is more often a word than a name. */
const TOO_SHORT = /^(?:.|[\p{Script=Latin}]{2})$/u;

/**
 * The names and addresses that one request has read. Programs work on the real values. Any data that is then sent to a
 * model, the audit log or a channel goes through `hide`, which finds these values under any key and inside any
 * sentence.
 */
export interface People {
  /**
   * Notes each value whose key says that it is a person's name or address. `path` says where `json` came from, such as
   * a table and a column.
   */
  mark: (json: unknown, path?: string[]) => void;
  add(kind: PersonKind, value: string): void;
  /**
   * Returns a copy of the JSON with a token for each noted value, in keys too. The concealer can restore it exactly.
   */
  hide<Value>(json: Value): Value;
  entries(): [PersonKind, string][];
}

/** `open` lists the keys, or the last keys of a path such as `shipping.street`, that the policy leaves readable. */
export function createPeople(conceal: Concealer['conceal'], open: string[] = []): People {
  const openPaths = open.map((path) => `_${snakeCase(path)}`);
  const noted = new Map<string, PersonKind>();
  /**
   * The values to find anywhere in a text. A value of several words is stored in lower case, so that any case matches.
   * A single word keeps its case, because otherwise "will" would match the name "Will".
   */
  const inText = new Map<string, PersonKind>();
  /**
   * The values, in lower case, to find when they make up a whole string. This catches short values, and the single
   * words of a name that a program has split.
   */
  const alone = new Map<string, PersonKind>();
  const lengths = new Map<string, number[]>();

  function index(form: string, kind: PersonKind): void {
    inText.set(form, kind);
    const head = form.slice(0, HEAD_CHARS).toLowerCase();
    const known = lengths.get(head) ?? [];
    if (!known.includes(form.length)) lengths.set(head, [...known, form.length].sort(descending));
  }

  function add(kind: PersonKind, value: string): void {
    if (noted.has(value)) return;
    if (noted.size >= MAX_VALUES) throw tooMany();
    noted.set(value, kind);
    for (const part of [value, ...(kind === 'NAME' ? value.split(/[\s,]+/) : [])]) alone.set(part.toLowerCase(), kind);
    const bare = value.replace(LEADING_MARKS, '');
    if (TOO_SHORT.test(bare)) return;
    const escaped = [JSON.stringify(bare).slice(1, -1), encodeURIComponent(bare.toWellFormed())];
    const forms = [bare, ...escaped, ...(kind === 'ADDRESS' ? bare.split(/\s*\n\s*/, 1) : [])];
    for (const form of new Set(forms)) {
      if (/\s/.test(bare)) index(form.toLowerCase(), kind);
      else for (const cased of [form, form.toUpperCase()]) index(cased, kind);
    }
  }

  function valueAt(text: string, start: number): { kind: PersonKind; end: number } | undefined {
    for (const length of lengths.get(text.slice(start, start + HEAD_CHARS).toLowerCase()) ?? []) {
      const end = start + length;
      const written = text.slice(start, end);
      const kind = inText.get(written) ?? inText.get(written.toLowerCase());
      const runsOn = SPACED_SCRIPT.test(text.charAt(end - 1)) && SPACED_SCRIPT.test(text.charAt(end));
      if (kind && end <= text.length && !runsOn) return { kind, end };
    }
    return undefined;
  }

  function hideText(text: string): string {
    const whole = text.trim() === '' ? undefined : alone.get(text.trim().toLowerCase());
    if (whole) return conceal(text, whole);
    let [hidden, copied] = ['', 0];
    for (const { index: start } of text.matchAll(WORD)) {
      const found = start >= copied && valueAt(text, start);
      if (!found) continue;
      hidden += text.slice(copied, start) + conceal(text.slice(start, found.end), found.kind);
      copied = found.end;
    }
    return hidden + text.slice(copied);
  }

  function hideValue(json: unknown): unknown {
    if (typeof json === 'string') return hideText(json);
    if (Array.isArray(json)) return json.map(hideValue);
    if (!isRecord(json)) return json;
    return Object.fromEntries(Object.entries(json).map(([key, item]) => [hideText(key), hideValue(item)]));
  }

  return {
    add,
    mark(json, path) {
      for (const found of personValuesIn(json, path)) {
        const joinedPath = openPaths.length > 0 ? `_${found.path.map(snakeCase).join('_')}` : '';
        if (!openPaths.some((opened) => joinedPath.endsWith(opened))) add(found.kind, found.value);
      }
    },
    hide: <Value>(json: Value) => (noted.size === 0 ? json : (hideValue(json) as Value)),
    entries: () => [...noted].map(([value, kind]) => [kind, value]),
  };
}

const descending = (a: number, b: number): number => b - a;

function tooMany(): OpsError {
  const limit = MAX_VALUES.toLocaleString('en');
  return new OpsError(
    {
      en: `One request may read ${limit} different names and addresses. Select fewer columns, or count in the query.`,
      ko: `요청 하나는 서로 다른 이름과 주소를 ${limit}개까지 읽을 수 있습니다. 컬럼을 줄이거나 쿼리에서 집계하세요.`,
    },
    { code: 'too_many_people' },
  );
}
