import { JSException, type JSValueHandle, type QuickJS } from 'quickjs-wasi';
import { clipBetweenValues } from '#libs/base';
import type { Fault } from '../guest/host.ts';
import type { RunStart } from '../protocol.ts';
import { BUILTIN_NAMES } from './builtins.ts';

const FILE = 'program';
const MAX_MESSAGE_LENGTH = 4_000;
const MAX_QUOTE_LENGTH = 200;

const TRIVIA = String.raw`(?:\s|//.*(?!.)|/\*(?:[^*]|\*(?!/))*\*/)*`;
const OPENS_WITH_FUNCTION = new RegExp(String.raw`^${TRIVIA}\(?\s*(?:async\b|function\b|\(\s*\)\s*=>)`);

/** Compiles the text to an async function. Each wrapper opens on the first line, so line numbers stay the program's. */
export function compileProgram(vm: QuickJS, code: string): JSValueHandle {
  if (OPENS_WITH_FUNCTION.test(code)) {
    // Only a single expression, with or without its semicolon, fits between `if` and `else`.
    const single = `let $main; if (true) $main = ${code}\n else;`;
    try {
      return vm.evalCode(`(async () => { ${single} return typeof $main === 'function' ? $main() : $main })`, FILE);
    } catch (error) {
      // The code has more than one statement, so it is compiled below as a function body.
      if (!(error instanceof JSException)) throw error;
    }
  }
  return vm.evalCode(`(async () => {${code}\n})`, FILE);
}

/** The limit that the engine reports through this error, if any. */
export function limitBehind({ name, message }: Fault): 'memory' | 'stack' | undefined {
  if (name === 'InternalError' && /out of memory|string too long/.test(message)) return 'memory';
  if (/^(Range|Internal|Syntax)Error$/.test(name) && /call stack size|stack overflow/.test(message)) return 'stack';
  return undefined;
}

/** Describes what went wrong and on which line, for the model or person who will repair the program. */
export function describeFault({ name, message, stack, advice }: Fault, start: RunStart): string {
  const lines = start.code.split('\n');
  const frame = new RegExp(String.raw`[ (]${FILE}:(\d+)`).exec(stack ?? '');
  // An unclosed bracket is noticed in the wrapper, one line past the end.
  const line = frame ? Math.min(Number(frame[1]), lines.length) : undefined;

  const parts = [`${name}: ${clipBetweenValues(message, MAX_MESSAGE_LENGTH)}${line ? ` (line ${line})` : ''}`];
  if (name === 'ReferenceError' && message.endsWith('is not defined')) {
    const given = [...start.functionNames, ...Object.keys(start.constants), ...BUILTIN_NAMES, 'observe'];
    const roots = new Set(given.map((path) => path.split('.')[0]));
    parts.push(`Besides standard JavaScript, a program has only: ${[...roots].join(', ')}.`);
  }
  // The engine does not say which value was not a function, so the line is quoted.
  if (line && message === 'not a function')
    parts.push(`In: ${clipBetweenValues(lines[line - 1]?.trim() ?? '', MAX_QUOTE_LENGTH)}`);
  if (advice) parts.push(advice);
  return parts.join('\n');
}
