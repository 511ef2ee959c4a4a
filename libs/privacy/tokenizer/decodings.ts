// A value can hide behind escapes, as in kim%40example.com. This file undoes escapes layer by layer, so that the
// detectors can search each decoding and still report positions in the original text.
import { escapeAt, MAY_BE_ESCAPE, NOTHING } from './escape.ts';
import { collect, type Span } from './detectors/finding.ts';

/**
 * One version of a text to search: either the original, or the lines near its escapes with some layers of escaping
 * undone. `origin` converts a position in this version to a position in the original.
 */
export interface Decoding {
  text: string;
  origin: (position: number) => number;
}

/** The most layers of escaping that are undone. Three are enough for a URL inside a URL inside JSON. */
const MAX_LAYERS = 3;
/**
 * How much text is kept around an escape. A secret and its name, such as `password:`, may be on different lines, but no
 * further apart than this.
 */
const CONTEXT_CHARACTERS = 256;

const same = (position: number): number => position;

/** The whole lines around each escape, in order. Decoding would change no other line. */
function linesNearEscapes(text: string): Span[] {
  // Only a private key is longer than the context that is kept, so a text that may hold such a key is kept whole.
  if (text.includes('PRIVATE')) return [{ start: 0, end: text.length }];
  let end = 0;
  return collect(MAY_BE_ESCAPE, text, ({ index }) => {
    const start = Math.max(
      end,
      index > CONTEXT_CHARACTERS ? text.lastIndexOf('\n', index - CONTEXT_CHARACTERS) + 1 : 0,
    );
    end = text.indexOf('\n', index + 2 * CONTEXT_CHARACTERS) + 1 || text.length;
    MAY_BE_ESCAPE.lastIndex = end === text.length ? end : end - CONTEXT_CHARACTERS;
    return { start, end };
  });
}

function unescape({ text, origin }: Decoding): Decoding | undefined {
  const lines = linesNearEscapes(text);
  if (lines.length === 0) return undefined;
  const room = lines.reduce((sum, { start, end }) => sum + end - start, 0);
  const utf16 = Buffer.allocUnsafe(2 * room);
  const origins = new Uint32Array(room + 1);
  let length = 0;
  let escapes = 0;
  for (const { start, end } of lines) {
    for (let at = start; at < end;) {
      const escape = escapeAt(text, at);
      const code = escape ? escape.code : text.charCodeAt(at);
      if (code !== NOTHING) {
        utf16[2 * length] = code;
        utf16[2 * length + 1] = code >> 8;
        origins[length++] = at;
      }
      if (escape) escapes++;
      at += escape ? escape.length : 1;
    }
  }
  if (escapes === 0) return undefined;
  origins[length] = lines.at(-1)?.end ?? 0;
  return { text: utf16.toString('utf16le', 0, 2 * length), origin: (position) => origin(origins[position] ?? 0) };
}

/**
 * Returns the decodings of a text, from the most decoded to the original. Every one must be searched, because some
 * text, such as `LIKE '%45.1.2.3'`, only looks escaped.
 */
export function decodeLayers(text: string): Decoding[] {
  const decodings: Decoding[] = [{ text, origin: same }];
  for (let outer = decodings[0]; outer && decodings.length <= MAX_LAYERS;) {
    outer = unescape(outer);
    if (outer) decodings.unshift(outer);
  }
  return decodings;
}
