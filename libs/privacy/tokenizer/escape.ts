/**
 * A sequence of characters that stands for one character, such as `%40` for @. Escapes are parsed by hand, because a
 * regular expression costs ten times as much.
 */
interface Escape {
  /** The UTF-16 code unit that the escape stands for. */
  code: number;
  length: number;
}

/** The `code` of an escape that stands for no character, such as an invisible mark or a terminal colour. */
export const NOTHING = -1;

export const MAY_BE_ESCAPE =
  // oxlint-disable-next-line no-control-regex
  /%[\da-f]|\\|&[#aq]|\[[\d;]{0,40}m|[\u001b\u009b\u00a0\u00ad\u200b-\u2060\u2212\u3000\ufeff-\uff5e]/gi;

const charCode = (character: string): number => character.charCodeAt(0);
const isBetween = (code: number, first: number, last: number): boolean => code >= first && code <= last;

/** The escape character, and how logs write it once it has passed through JSON, a shell, syslog or a URL. */
const ESC = String.raw`(?:[\u001b\u241b\ufffd]|\\{1,8}(?:u001[bB]|u\{1[bB]\}|x1[bB]|0?33|e)|#033|\^\[|%1[bB])`;
/**
 * Matches the terminal sequences for colours, cursor moves, character sets and links. A colour is recognized even when
 * its escape character was lost.
 */
const TERMINAL_CONTROL = new RegExp(
  String.raw`(?:${ESC}\[|\u009b)[\d;:?]{0,64}[@-~]|\[\d[\d;]{0,40}m(?!\])|${ESC}\([A-B]|${ESC}\]8;;(?:\u0007|\u001b\\)`,
  'y',
);
const STARTS_CONTROL = new Set(Array.from('\u001b\u009b\u241b\ufffd\\#^%[', charCode));

function terminalControl(text: string, at: number): Escape | undefined {
  TERMINAL_CONTROL.lastIndex = at;
  return TERMINAL_CONTROL.test(text) ? { code: NOTHING, length: TERMINAL_CONTROL.lastIndex - at } : undefined;
}

export function escapeAt(text: string, at: number): Escape | undefined {
  const code = text.charCodeAt(at);
  const control = STARTS_CONTROL.has(code) && terminalControl(text, at);
  if (control) return control;
  if (code >= 0xa0) return typography(code);
  if (code === charCode('%')) return percent(text, at);
  if (code === charCode('\\')) return backslash(text, at);
  return code === charCode('&') ? entity(text, at) : undefined;
}

/** Decodes full-width characters, and the special spaces, dashes and invisible marks that come with pasted text. */
function typography(code: number): Escape | undefined {
  if (isBetween(code, 0xff01, 0xff5e)) return { code: code - 0xfee0, length: 1 };
  if (code === 0xa0 || code === 0x3000) return { code: charCode(' '), length: 1 };
  if (isBetween(code, 0x2010, 0x2015) || code === 0x2212) return { code: charCode('-'), length: 1 };
  const isInvisible = isBetween(code, 0x200b, 0x200f) || code === 0xad || code === 0x2060 || code === 0xfeff;
  return isInvisible ? { code: NOTHING, length: 1 } : undefined;
}

/** Decodes one percent-encoded UTF-8 character of up to three bytes. */
function percent(text: string, at: number): Escape | undefined {
  const first = numberAt(text, at + 1, 2);
  if (isBetween(first, 0x20, 0x7f) || first === 0x9 || first === 0xa || first === 0xd)
    return { code: first, length: 3 };
  if (!isBetween(first, 0xc0, 0xef)) return undefined;
  const length = first < 0xe0 ? 6 : 9;
  let code = first & 0x1f;
  for (let next = at + 3; next < at + length; next += 3) {
    const byte = text[next] === '%' ? numberAt(text, next + 1, 2) : -1;
    if (!isBetween(byte, 0x80, 0xbf)) return undefined;
    code = (code << 6) | (byte & 0x3f);
  }
  return { code, length };
}

function backslash(text: string, at: number): Escape | undefined {
  switch (text.charAt(at + 1)) {
    case '\\':
    case '"':
    case '/':
      return { code: text.charCodeAt(at + 1), length: 2 };
    case 'n':
      return { code: charCode('\n'), length: 2 };
    case 'r':
      return { code: charCode('\r'), length: 2 };
    case 't':
      return { code: charCode('\t'), length: 2 };
    case 'u':
    case 'U':
      return ifRead(numberAt(text, at + 2, 4), 6);
    case 'x':
    case 'X':
      return ifRead(numberAt(text, at + 2, 2), 4);
    default:
      return undefined;
  }
}

function entity(text: string, at: number): Escape | undefined {
  if (text[at + 1] !== '#') {
    if (text[at + 4] === ';' && text.startsWith('amp', at + 1)) return { code: charCode('&'), length: 5 };
    return text[at + 5] === ';' && text.startsWith('quot', at + 1) ? { code: charCode('"'), length: 6 } : undefined;
  }
  if (text[at + 4] === ';') return ifRead(numberAt(text, at + 2, 2, 10), 5);
  if (text[at + 5] !== ';') return undefined;
  const isHex = text[at + 2] === 'x' || text[at + 2] === 'X';
  return ifRead(isHex ? numberAt(text, at + 3, 2) : numberAt(text, at + 2, 3, 10), 6);
}

const ifRead = (code: number, length: number): Escape | undefined => (code < 0 ? undefined : { code, length });

const DIGITS = Int8Array.from({ length: 128 }, (_, code) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(code).toLowerCase()),
);

/** Reads `count` digits at `at` as a number. Returns -1 unless they are all digits of the base. */
function numberAt(text: string, at: number, count: number, base = 16): number {
  if (at + count > text.length) return -1;
  let number = 0;
  for (let index = at; index < at + count; index++) {
    const digit = DIGITS[text.charCodeAt(index)] ?? -1;
    if (digit < 0 || digit >= base) return -1;
    number = number * base + digit;
  }
  return number;
}
