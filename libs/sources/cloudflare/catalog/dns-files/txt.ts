// A TXT value has two spellings. Cloudflare takes content that is in quotes as a zone file would, and any other as it is.
import { badLine } from './entry.ts';

const MAX_STRING_BYTES = 255;
const STRING = /"((?:[^"\\]|\\.)*)"/gs;
const QUOTED = /^(?:"(?:[^"\\]|\\.)*"\s*)+$/s;
/** What content can hold only in quotes, or would lose in a spreadsheet. */
const NEEDS_QUOTES = /["\\\p{Cc}\u2028\u2029\uFFFD]|^\s|\s$|^$/u;

/** Undoes a zone file's escapes: `\"`, and `\236` for a byte. */
export function unescaped(text: string): string {
  return text.replaceAll(/((?:\\\d{3})+)|\\(.)/gs, (_, bytes: string | undefined, sign: string) => {
    if (bytes === undefined) return sign;
    const codes = bytes.split('\\').slice(1).map(Number);
    const decoded = Buffer.from(codes);
    if (codes.every((code) => code < 256) && Buffer.from(decoded.toString()).equals(decoded)) return decoded.toString();
    throw badLine('Its escapes are not UTF-8 text.', '이스케이프한 값이 UTF-8 텍스트가 아닙니다.');
  });
}

const asBytes = (sign: string): string =>
  [...Buffer.from(sign)].map((byte) => `\\${String(byte).padStart(3, '0')}`).join('');

export const quoted = (text: string): string =>
  `"${text.replaceAll(/["\\]/g, '\\$&').replaceAll(/[\p{Cc}\u2028\u2029\uFFFD]/gu, asBytes)}"`;

/** Splits a text into the strings that the DNS carries. */
function split(text: string): string[] {
  const strings = [''];
  let bytes = 0;
  for (const sign of text) {
    const size = Buffer.byteLength(sign);
    if (bytes + size > MAX_STRING_BYTES) [strings[strings.length], bytes] = ['', 0];
    strings[strings.length - 1] += sign;
    bytes += size;
  }
  return strings;
}

/** The strings of a record's content, each as a zone file has it between its quotes. */
function writtenStrings(content: string): string[] {
  const inQuotes = QUOTED.test(content) ? content : split(content).map(quoted).join(' ');
  return [...inQuotes.matchAll(STRING)].map(([, text = '']) => text);
}

/** A record's content as a zone file has it. */
export const txtInQuotes = (content: string): string =>
  writtenStrings(content)
    .map((text) => `"${text}"`)
    .join(' ');

/** What a resolver's client reads, as bytes. Two contents with the same text are the same record. */
export const txtIdentity = (content: string): string =>
  Buffer.from(writtenStrings(content).join(''))
    .toString('latin1')
    .replaceAll(/\\(\d{3})|\\(.)/gs, (_, code: string | undefined, sign: string) =>
      code === undefined ? sign : String.fromCodePoint(Number(code)),
    );

/** The content for a zone file's strings. It is in quotes, as Cloudflare recommends. */
export const txtContent = (strings: string[]): string => strings.flatMap(split).map(quoted).join(' ');

/** The content as a cell of a spreadsheet can hold it. */
export const txtCell = (content: string): string => (NEEDS_QUOTES.test(content) ? txtInQuotes(content) : content);
