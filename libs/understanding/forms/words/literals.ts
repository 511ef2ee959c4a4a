// Finds the values of a question that are known by their shape. They are lifted out before the text is tidied, so that
// each reaches the form byte for byte.
import { isIP } from 'node:net';
import type { Shape } from '../grammar/sense.ts';
import { FILTER_KEY } from './filters.ts';

export interface Literal {
  shape: Shape;
  value: string;
  isQuoted: boolean;
}

/** A stretch of the text. It has several literals when it is a URL: the host, the path and the query. */
export interface LiteralSpan {
  start: number;
  end: number;
  literals: Literal[];
}

/** A name with one of these endings is a file, and not a host. */
const FILE_TYPES =
  'php|aspx?|jsp|html?|txt|xml|json|ya?ml|m?js|css|map|env|sql|bak|' +
  'ico|png|jpe?g|gif|webp|avif|svg|pdf|zip|gz|apk|mp4|m3u8|woff2?';
const LABEL = String.raw`[a-z\d_](?:[\w-]{0,61}[a-z\d])?`;
/** A name may be in Hangul, but only from the start of a word: in "어제example.com", 어제 is "yesterday". */
const HOST = String.raw`(?:\*\.)?(?:(?:${LABEL}|(?<![가-힣])[가-힣]{1,20})\.){1,10}(?:xn--[a-z\d-]{2,59}|[a-z]{2,24})`;
const PARTICLE = '(?:에서?는?|으?로|[은는이가을를의도만와과]|이?랑|이?요)';
/** A path may hold Hangul, but Hangul after its last Latin character is a particle: "/login으로" (to /login). */
const PATH = String.raw`(?:/(?:(?!${PARTICLE}(?![가-힣]))[가-힣]+(?=[\s/]|$))?[\w.~%@:+*=&?#!$-]*)+`;

/** Where two shapes fit, the earlier wins. */
const SHAPES: [Shape | 'url' | 'quoted', string][] = [
  ['quoted', String.raw`["“”][^"“”\n]+["“”]|['‘][^'‘’\n]+['’](?![a-z])|\x60[^\x60\n]+\x60|「[^「」\n]+」`],
  ['email', String.raw`[\w.+-]{1,64}@${HOST}`],
  ['pair', String.raw`(?!${FILTER_KEY})\??[a-z_][\w.-]{0,63}=[\w.~%:+/-]+`],
  ['ip', String.raw`(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7})(?:/\d{1,3})?(?![\w:])`],
  ['file', String.raw`[\w-]{1,63}(?:\.[\w-]{1,63}){0,4}\.(?:${FILE_TYPES})(?![\w-]|\.\w)`],
  ['url', String.raw`(?:https?://)?${HOST}(?![\w-])(?:${PATH})?`],
  ['product', String.raw`(?!(?:https?|tls|ssl|top|[ap]m)/)[a-z][a-z\d_-]{2,40}/\d+(?:\.\d+)*(?![\w/])`],
  // The slash of "12/30" or "a / b" is no path, but the one in "requests for / today" is.
  ['path', String.raw`(?<![가-힣])(?!/\s|/\d\d?(?![\w/.-]))${PATH}|(?<=(?:path|for|to|경로|not|or|또는) )/(?=\s)`],
  ['extension', String.raw`(?<![가-힣?!])\*?\.[a-z][a-z\d]{1,7}(?![\w-]|\.\w)`],
  ['asn', String.raw`AS\d{1,10}(?!\w)`],
  ['id', String.raw`(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{32})(?![\w-])`],
  ['ray', String.raw`[\da-f]{16}(?:-[a-z]{3})?(?![\w-])`],
];
const LITERAL = new RegExp(
  String.raw`(?<![\w./@-])(?:${SHAPES.map(([shape, pattern]) => `(?<${shape}>${pattern})`).join('|')})`,
  'gi',
);
const URL_PARTS = /^(?:https?:\/\/)?(?<host>[^/]+)(?<path>[^?#]*)(?:\?(?<pair>[^#]+))?/i;
/** Punctuation that ends the sentence, and not the value. */
const CLOSING = /(?<!^\/?)[.?!:]+$/;

export function findLiterals(text: string): LiteralSpan[] {
  return [...text.matchAll(LITERAL)].flatMap(({ 0: whole, groups = {}, index: start }): LiteralSpan[] => {
    const [shape] = SHAPES.find(([name]) => groups[name] !== undefined) ?? ['quoted'];
    if (shape === 'quoted') return [{ start, end: start + whole.length, literals: quoted(whole.slice(1, -1)) }];
    // Three parts of a clock time look like an IPv6 address.
    if (shape === 'ip' && !isIP(whole.replace(/\/\d+$/, ''))) return [];
    // "users/123" is a path without its first slash, and no program.
    if (shape === 'product' && !/[a-z][A-Z]|\d\.\d/.test(whole)) return [];
    const typed = shape === 'ip' ? whole : whole.replace(CLOSING, '').replace(/^\/[?!.]$/, '/');
    const literals = shape === 'url' || shape === 'path' ? addressParts(typed) : [bare(shape, typed)];
    return [{ start, end: start + typed.length, literals }];
  });
}

function bare(shape: Shape, typed: string): Literal {
  const value = shape === 'asn' ? typed.slice(2) : typed.replace(/^[?*]/, '');
  return { shape, value, isQuoted: false };
}

/** People also quote a host or a path, so quoted text keeps its shape if it has one. */
function quoted(value: string): Literal[] {
  const [inner] = /^["“”'‘`「]/.test(value) ? [] : findLiterals(value);
  const shaped = inner?.start === 0 && inner.end === value.length ? inner.literals : [];
  const [only] = shaped;
  if (shaped.length > 1 && only?.shape === 'host') return shaped;
  return [{ shape: only?.value === value ? only.shape : 'name', value, isQuoted: true }];
}

function addressParts(typed: string): Literal[] {
  const isPath = typed.startsWith('/');
  const { host, path, pair } = URL_PARTS.exec(isPath ? `-${typed}` : typed)?.groups ?? {};
  const parts: [Shape, string | false | undefined][] = [
    ['host', !isPath && host?.toLowerCase()],
    // A pasted link to a site ends in a slash, and still means the whole site.
    ['path', (isPath || path !== '/') && path],
    ['pair', pair],
  ];
  return parts.flatMap(([shape, value]) => (value ? [{ shape, value, isQuoted: false }] : []));
}
