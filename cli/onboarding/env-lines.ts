import { parseEnv } from 'node:util';

/** A line, or several when a quoted value goes on. Node parses the values, and says nothing of where they are. */
const LINE = /([ \t]*(?:export +)?([^\s=#]+)[ \t]*=[ \t]*)("[^"]*"|'[^']*'|`[^`]*`|[^\n#]*)([^\n]*)|[^\n]+/g;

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

export function linesOf(file: string): EnvLine[] {
  let [number, counted] = [1, 0];
  return [...file.matchAll(LINE)].map(({ 0: text, 1: head = '', 2: name, 3: written = '', 4: tail = '', index }) => {
    number += file.slice(counted, index).split('\n').length - 1;
    counted = index;
    const line = { number, text, offset: index };
    if (name === undefined) return line;
    return { ...line, assignment: { name, value: parseEnv(text)[name]?.trim() ?? '', head, written, tail } };
  });
}
