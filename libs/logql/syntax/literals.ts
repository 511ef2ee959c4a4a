import { RE2JS } from 're2js';
import { messageOf } from '#libs/base';
import { refuse } from './query.ts';
import { parseNanos } from '../time.ts';
import type { Node } from './tree.ts';

/**
 * The largest size of a compiled regular expression. Matching takes time in proportion to this size and to the length
 * of the text. Repeats such as `(a{99}){9}` inflate the size.
 */
const MAX_REGEX_STEPS = 5_000;

const ESCAPE = /((?:\\x[\da-fA-F]{2})+)|\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/gs;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', f: '\f', v: '\v', '\\': '\\', '"': '"' };

/** Reads a string literal by Go's rules. Text between backticks is raw, and text between double quotes has escapes. */
export function readString({ text }: Node): string {
  const inside = text.slice(1, -1);
  if (text.startsWith('`')) return inside;
  return inside.replace(ESCAPE, (escape, bytes: string | undefined, code: string) => {
    if (bytes) return Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString();
    if (code.length > 1) return String.fromCodePoint(parseInt(code.slice(1), 16));
    return ESCAPED[code] ?? refuse(`parse error: ${escape} is not an escape. Double the backslash, or use backticks.`);
  });
}

export function readNumber({ text }: Node): number {
  const value = Number(text.replace(/\s/g, ''));
  return Number.isNaN(value) ? refuse(`parse error: ${text} is not a number.`) : value;
}

export function readDuration({ text }: Node): number {
  const nanos = parseNanos(text);
  return Number.isFinite(nanos) ? nanos : refuse(`parse error: ${text} is not a duration such as 5m or 1h30m.`);
}

const REGEX_PART = /\{(\d+),?(\d*)\}|\\[pPx]\{\w+\}|\\.|\[(?:\\.|[^\\\]])*\]?|\((?:\?[\w<>-]*:?)?|./gs;

/**
 * Estimates a pattern's compiled size by counting its characters with every repeat written out. RE2 would take seconds
 * to compile a huge pattern and report the exact size.
 */
function stepsAtLeast(pattern: string): number {
  const outside: number[] = [];
  let [steps, last] = [0, 0];
  for (const [part, least, most] of pattern.matchAll(REGEX_PART)) {
    if (part.startsWith('(')) outside.push(steps);
    else if (part === ')') last = steps - (outside.pop() ?? steps);
    else if (least) steps += last * Math.max(Number(most || least) - 1, 0);
    else [steps, last] = [steps + 1, 1];
  }
  return steps;
}

/** Compiles a pattern with RE2, as Loki does, so that no pattern can take more than linear time. */
export function compileRegex(pattern: string, flags = 0): RE2JS {
  try {
    const regex = stepsAtLeast(pattern) <= MAX_REGEX_STEPS && RE2JS.compile(pattern, flags);
    if (!regex || regex.programSize() > MAX_REGEX_STEPS) throw new Error('the regular expression repeats too much');
    return regex;
  } catch (error) {
    return refuse(`parse error: ${messageOf(error)}`);
  }
}
