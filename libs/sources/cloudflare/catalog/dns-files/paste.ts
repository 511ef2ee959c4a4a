// Finds the records that were pasted in a message, so that they go to the parser and only the words go further.
import type { Paste } from '#libs/sources/kit';
import { createCommandMatcher } from '#libs/understanding';
import { findHeader } from './csv-header.ts';
import { isType } from './entry.ts';
import { splitLines } from './read.ts';
import { importCommand, importOrder } from './words.ts';

/** Fewer lines than this may be an example in a question. */
const MIN_UNASKED_RECORDS = 3;
/** An order is looked for in this many lines at each end of a message. */
const MAX_ORDER_LINES = 2;

const FENCE = /```(?:(?:bind|zone|dns|csv|tsv|text|txt|plain|plaintext)[ \t]*(?=[\r\n]))?/i;
const DIRECTIVE = /^\s*\$(?:ORIGIN|TTL|INCLUDE|GENERATE)\s/i;
const RECORD = /^(?:[\w@*.\\-]{1,254}\s+|\s+)(?:(?:\d\w{0,9}|IN)\s+){0,2}([A-Z]\w{0,9})\s+\S/i;
const FULL_RECORD = /^(?:[\w@*.\\-]{1,254}\s+|\s+)(?:(?:\d\w{0,9}|IN|in)\s+){1,2}[A-Z]{1,10}\s/;

const order = createCommandMatcher([{ ...importOrder, intent: 'write' }]);
const command = createCommandMatcher([{ ...importCommand, intent: 'write' }]);

const isRecord = (line: string): boolean => isType(RECORD.exec(line)?.[1] ?? '');

/** Many sentences read as a record, as "add a record" does, but they have no type in capitals before an address or a name. */
const isPlainRecord = (line: string): boolean => isRecord(line) && /\s[A-Z]+\s+(?:\d|"|\S+\.\S+\s*$)/.test(line);

/** Whether the lines are a file, whatever the message says about them. The output of `dig` is something to ask about. */
function isFile(lines: string[]): boolean {
  const header = findHeader(lines);
  const rows = header
    ? lines.slice(header.index + 1).map((line) => line.replaceAll('"', '').split(header.separator))
    : [];
  if (rows.some((cells) => isType(cells[header?.columns.indexOf('type') ?? 0]?.trim() ?? ''))) return true;
  if (lines.some((line) => line.startsWith(';; ANSWER SECTION'))) return false;
  const records = lines.filter((line) => FULL_RECORD.test(line) && isRecord(line));
  return records.length >= MIN_UNASKED_RECORDS || lines.some((line) => DIRECTIVE.test(line));
}

/** Each way to part a message into its words and a paste: at a code fence, after or before its words, or at a colon. */
function partings(message: string): Paste[] {
  const [before = '', ...fenced] = message.split(FENCE);
  if (fenced.length > 0) {
    // A paste with no closing fence was cut short. It is given one, which the parser names as a bad line.
    const [after, unclosed] = fenced.length % 2 === 0 ? [fenced.pop() ?? '', []] : ['', ['```']];
    const text = [...fenced, ...unclosed].join('\n').replace(/^[ \t]*\r?\n/, '');
    return [{ words: `${before.trim()} ${after.trim()}`.trim(), text }];
  }
  const lines = splitLines(message);
  const part = (words: string[], rest: string[]): Paste => ({ words: words.join(' ').trim(), text: rest.join('\n') });
  const counts = Array.from({ length: MAX_ORDER_LINES }, (_, index) => MAX_ORDER_LINES - index);
  const [, lead = '', rest = ''] = /^([^\n:]*): +(.*)$/s.exec(message) ?? [];
  return [
    ...counts.map((count) => part(lines.slice(0, count), lines.slice(count))),
    ...counts.map((count) => part(lines.slice(-count), lines.slice(0, -count))),
    { words: lead, text: rest },
  ];
}

export function findPaste(message: string): Paste | undefined {
  if (!/[\n\r]|```|: /.test(message)) return undefined;
  const asked = partings(message)
    .map(({ words, text }) => ({ words: words.replace(/:$/, ''), text }))
    .find(({ words, text }) => {
      const lines = splitLines(text);
      const hasRecords = lines.some(isRecord) || isFile(lines);
      return hasRecords ? order(words) : text.trim() !== '' && command(words) && !command(message);
    });
  if (asked) return asked;

  const lines = splitLines(message.replaceAll('```', '\n'));
  if (!isFile(lines) && !(/\bimport\b|임포트/i.test(message) && lines.some(isPlainRecord))) return undefined;
  // Only a fence tells where the words of such a message end. Without one around the records, none of it is kept.
  const [fenced] = FENCE.test(message) ? partings(message) : [];
  const isFenced = fenced && !isFile(splitLines(fenced.words)) && !splitLines(fenced.words).some(isPlainRecord);
  return isFenced ? fenced : { words: '', text: message };
}
