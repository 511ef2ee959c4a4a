import { collect, spanOf, type Span } from './finding.ts';

const PREFIXED = [
  /xox[a-z](?:\.xox[a-z])?-[\w-]{8,}|xapp-\d-[\w-]{8,}/, // Slack
  /gh[pousr]_\w{16,}|github_pat_\w{16,}|gl(?:pat-|sa_|c_)[\w=-]{16,}|npm_[A-Za-z\d]{30,}/, // GitHub, GitLab, Grafana, npm
  /cf(?:ut|at|k)_[\w-]{20,}|v1\.0-[\da-f-]{40,}/, // Cloudflare
  /sk-(?<![A-Za-z\d]sk-)(?=[\w-]{0,40}[A-Z\d])[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}/, // OpenAI, Anthropic, Stripe
  /(?:hf|gsk)_[A-Za-z\d]{30,}/, // Hugging Face, Groq
  /A[KS]IA[A-Z\d]{16,}/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w.-]{16,}|GOCSPX-[\w-]{16,}/, // Google
  /eyJ(?<![A-Za-z\d]eyJ)[\w+=-]{12,}(?:\.[\w-]+){0,4}/, // JWTs, and other base64 JSON such as a tunnel's token
  /opsg_[\w-]{16,}/,
];

/** Where a pattern has a group, the group ends the match and is the secret. */
const SHAPES = [
  new RegExp(PREFIXED.map(({ source }) => source).join('|'), 'g'),
  /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY[^]*?(?:-----END [A-Z\d ]{1,40}-----|$)/g,
  /(?:hooks\.slack\.com\/[a-z]+|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{16,})/g,
  // A password in a URL may hold @ or / unescaped. Digits and a slash are a port and a path.
  /:\/\/[^\s/:"[]{0,128}:([^\s/"]{1,256}(?=@)|(?!\d+[/?])[^\s"@]{1,128}(?=@))/g,
  // Prose says "Bearer authentication" and "Basic plan", so the value must be more than a word.
  /\b(?:[Bb]earer|BEARER) +(?![A-Za-z][a-z-]{0,18}\.?(?![\w.~+/=-]))([\w.~+/=-]{6,})/g,
];

const BASIC = /\bbasic +([a-z\d+/]{4,}={0,2})/gi;

/** Older Cloudflare tokens and AWS secret keys are 40 random characters; Cloudflare's global key is 37 hex digits. */
const LONG_WORD = /(?<![\w+/-])[\w+/-]{37,}/g;
const UNPREFIXED = /(?<![\w-])(?:[\w-]{40}|[\da-f]{37})(?![\w-])|^[A-Za-z\d+/]{40}$/g;

/** A commit hash has no capitals and a long name has few. */
function isRandom(word: string): boolean {
  return word.length === 37 || (/(?:[A-Z][^A-Z]*){8}/.test(word) && /[a-z]/.test(word));
}

export function secretOf({ 0: whole, 1: secret = whole, index }: RegExpExecArray): Span {
  return { start: index + whole.length - secret.length, end: index + whole.length };
}

/** Secrets that their own shape gives away, whatever they are called. */
export function findCredentials(text: string): Span[] {
  return [
    ...SHAPES.flatMap((shape) => collect(shape, text, secretOf)),
    ...collect(BASIC, text, (match) =>
      /^[^\p{C}\ufffd:]*:[^\p{C}\ufffd]*$/u.test(Buffer.from(match[1] ?? '', 'base64').toString())
        ? secretOf(match)
        : undefined,
    ),
    ...collect(LONG_WORD, text, ({ 0: word, index }) =>
      collect(UNPREFIXED, word, (match) => (isRandom(match[0]) ? spanOf(match) : undefined)).map(({ start, end }) => ({
        start: index + start,
        end: index + end,
      })),
    ).flat(),
  ];
}

export function findExact(text: string, secret: string): Span[] {
  const found: Span[] = [];
  for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
    found.push({ start, end: start + secret.length });
  }
  return found;
}
