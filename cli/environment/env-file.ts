// Reads `.env`, and merges it with the real environment.
import { existsSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { readText } from '#libs/base';
import type { Environment } from '#libs/config';

export const ENV_FILE = '.env';

/**
 * True for a service started by `up` or Compose. It was given all the variables it may see, and must not read `.env`.
 */
export const isLaunched = (env: Environment): boolean => env.OPSGATE_KEY_BUS !== undefined;

export const readEnvFile = (): string => (existsSync(ENV_FILE) ? readText(ENV_FILE) : '');

/** The real environment wins over `.env`. A blank variable is an unset one. */
export function loadEnvironment(): Environment {
  const file = isLaunched(process.env) ? {} : variablesIn(readEnvFile());
  const entries = Object.entries({ ...file, ...process.env }).map(([name, value]) => [name.trim(), value?.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value)) as Environment;
}

/** Matches one line, or several lines when a quoted value spans them. */
const LINE = /([ \t]*(?:export[ \t]+)?([^\s=#]+)[ \t]*=[ \t]*)("[^"]*"|'[^']*'|`[^`]*`|[^\n#]*)([^\n]*)|[^\n]+/g;

export interface EnvLine {
  number: number;
  text: string;
  offset: number;
  /** Undefined for a comment, or for a line that sets nothing. */
  assignment?: {
    name: string;
    value: string;
    /** The text is `head + written + tail`. */
    head: string;
    written: string;
    tail: string;
  };
}

/**
 * Splits `.env` into lines. Node's parser is given one value at a time, because with the whole file it would take the
 * line after `NAME= ` as the value.
 */
export function parseEnvLines(file: string): EnvLine[] {
  let [number, counted] = [1, 0];
  return [...file.matchAll(LINE)].map(({ 0: text, 1: head = '', 2: name, 3: written = '', 4: tail = '', index }) => {
    number += file.slice(counted, index).split('\n').length - 1;
    counted = index;
    const line = { number, text, offset: index };
    if (name === undefined) return line;
    const value = parseEnv(`VALUE=${written}`).VALUE?.trim() ?? '';
    return { ...line, assignment: { name, value, head, written, tail } };
  });
}

export function variablesIn(file: string): Record<string, string> {
  return Object.fromEntries(
    parseEnvLines(file).flatMap(({ assignment }) => (assignment ? [[assignment.name, assignment.value]] : [])),
  );
}
