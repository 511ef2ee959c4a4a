import { collect, matchSpan, unrollRepeats, type Detector, type Span } from './finding.ts';

const PREFIXED = [
  /xox[a-z](?:\.xox[a-z])?-[\w-]{8,}|xapp-\d-[\w-]{8,}/, // Slack
  /gh[pousr]_\w{16,}|github_pat_\w{16,}|gl(?:pat-|sa_|c_)[\w=-]{16,}|npm_[A-Za-z\d]{30,}/, // GitHub, GitLab, Grafana, npm
  /cf(?:ut|at|k)_[\w-]{20,}|v1\.0-[\da-f-]{40,}/, // Cloudflare
  /[sr]k_(?:live|test)_\w{10,}/, // Stripe
  /(?:hf|gsk)_[A-Za-z\d]{30,}/, // Hugging Face, Groq
  /A[KS]IA[A-Z\d]{16,}/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w.-]{16,}|GOCSPX-[\w-]{16,}/, // Google
  /eyJ(?<![A-Za-z\d]eyJ)[\w+=-]{12,}(?:\.[\w-]+){0,4}/, // JWTs, and other base64 JSON such as a tunnel's token
  /opsg_[\w-]{16,}/,
];

const SHAPES = [
  new RegExp(PREFIXED.map(({ source }) => source).join('|'), 'g'),
  /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY[^]*?(?:-----END [A-Z\d ]{1,40}-----|$)/g,
  /(?:hooks\.slack\.com\/[a-z]+|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{16,})/dg,
  // A password in a URL, which may hold an unescaped @ or /. Digits followed by a slash are a port and a path instead.
  /:\/\/[^\s/:"[]{0,128}:([^\s/"]{1,256}(?=@)|(?!\d+[/?])[^\s"@:]{1,128}(?=@))/dg,
  // Prose says "Bearer authentication" and "Basic plan", so the value must be more than a word.
  /\b(?:[Bb]earer|BEARER) +(?![A-Za-z][a-z-]{0,18}\.?(?![\w.~+/=-]))([\w.~+/=-]{6,})/dg,
].map(unrollRepeats);

/** An API key of OpenAI or Anthropic. A match with no digit or capital is taken for an ordinary name, and is kept. */
const MODEL_KEY = unrollRepeats(/sk-(?<![A-Za-z\d]sk-)[\w-]{16,}/g);
const BASIC = unrollRepeats(/\bbasic +([a-z\d+/]{4,}={0,2})/gi);

/** Older Cloudflare tokens and AWS secret keys are 40 random characters; Cloudflare's global key is 37 hex digits. */
const UNPREFIXED = unrollRepeats(/(?<![\w-])(?:[\w-]{40}|[\da-f]{37})(?![\w-])|^[A-Za-z\d+/]{40}$/g);
const LONG_WORD_CHARACTERS = 37;
const WORD = /[\w+/-]*/y;
const IN_WORD = Array.from({ length: 128 }, (_, code) => /[\w+/-]/.test(String.fromCharCode(code)));

/**
 * Finds the words that are long enough to be a key. It jumps ahead by that length and reads backwards, so it skips most
 * characters. A regular expression would read every character.
 */
function longWords(text: string): Span[] {
  const words: Span[] = [];
  for (let start = 0; start + LONG_WORD_CHARACTERS <= text.length;) {
    let gap = start + LONG_WORD_CHARACTERS - 1;
    while (gap >= start && IN_WORD[Math.min(text.charCodeAt(gap), 127)]) gap--;
    if (gap < start) {
      WORD.lastIndex = start;
      WORD.test(text);
      gap = WORD.lastIndex;
      words.push({ start, end: gap });
    }
    start = gap + 1;
  }
  return words;
}

/**
 * Whether a word looks like a random key. Capitals tell them apart: a commit hash has none, and a long name has few.
 */
function isRandom(word: string): boolean {
  return word.length === LONG_WORD_CHARACTERS || (/(?:[A-Z][^A-Z]*){8}/.test(word) && /[a-z]/.test(word));
}

function findUnprefixed(text: string): Span[] {
  if (text.length < LONG_WORD_CHARACTERS) return [];
  return longWords(text).flatMap(({ start, end }) =>
    collect(UNPREFIXED, text.slice(start, end), ({ 0: word, index }) =>
      isRandom(word) ? { start: start + index, end: start + index + word.length } : undefined,
    ),
  );
}

/**
 * Finds the credentials of HTTP Basic authentication. The "plan" in "Basic plan" is valid base64 too, but it does not
 * decode to a name and a password.
 */
function readBasic({ 0: whole, 1: encoded = '', index }: RegExpExecArray): Span | undefined {
  const decoded = Buffer.from(encoded, 'base64').toString();
  const end = index + whole.length;
  return decoded.includes(':') && !/[\p{C}\ufffd]/u.test(decoded) ? { start: end - encoded.length, end } : undefined;
}

/**
 * Makes a detector from a pattern. The secret is the first group if the pattern has the `d` flag, or else the match.
 */
export function secretsLike(pattern: RegExp): Detector<Span> {
  return (text) => collect(pattern, text, secretSpan);
}

function secretSpan(match: RegExpExecArray): Span {
  const group = match.indices?.[1];
  return group ? { start: group[0], end: group[1] } : matchSpan(match);
}

/** The detectors for secrets that can be recognized by their shape alone, whatever key or words come before them. */
export const CREDENTIALS: Detector<Span>[] = [
  ...SHAPES.map(secretsLike),
  (text) => collect(MODEL_KEY, text, (match) => (/[A-Z\d]/.test(match[0]) ? matchSpan(match) : undefined)),
  (text) => collect(BASIC, text, readBasic),
  findUnprefixed,
];

export function findExact(text: string, secrets: string[]): Span[] {
  const found: Span[] = [];
  for (const secret of secrets) {
    for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
      found.push({ start, end: start + secret.length });
    }
  }
  return found;
}
