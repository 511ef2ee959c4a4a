import { parseDocument } from 'yaml';
import { z } from 'zod';
import { isRecord } from '#libs/base';

const BLOCK = /^\s*---[^\S\n]*\n(?<yaml>.{0,20000}?)(?<=\n)(?:---|\.\.\.)[^\S\n]*(?:\n|$)/s;
const ENTRY = /^(?<key>[\p{L}\d_-]+) *:(?<written>.*)$/su;
const ENTRY_START = /\n(?=[\p{L}\d_][\p{L}\d_-]* *:)/u;
const COMMENT_LINES = /^#.*$/gm;

const Tags = z.union([z.string(), z.array(z.string()).transform((tags) => tags.join(' '))]);
const Fields = z.object({ title: z.string(), tags: Tags, keywords: Tags, url: z.string() });
type Fields = z.infer<typeof Fields>;

const NONE: Fields = { title: '', tags: '', keywords: '', url: '' };

/**
 * Splits a page into its front matter and its body. Text that only looks like front matter, such as prose between two
 * horizontal rules, stays in the body.
 */
export function splitFrontMatter(text: string): { fields: Fields; body: string } {
  const block = BLOCK.exec(text);
  const yaml = block?.groups?.yaml?.replaceAll('\u00A0', ' ').trimEnd() ?? '';
  const entries = yaml.replaceAll(COMMENT_LINES, '').replace(/^\n+/, '').split(ENTRY_START).map(readEntry);
  if (!block || (yaml !== '' && entries.includes(undefined))) return { fields: NONE, body: text };
  const fields = entries.reduce<Fields>((all, entry) => ({ ...all, ...entry }), NONE);
  return { fields, body: text.slice(block[0].length) };
}

/** People write `title: Payout: late` and `tags: #payout` without quotes. Such an entry is read as plain text. */
function readEntry(entry: string): Partial<Fields> | undefined {
  const { key = '', written } = ENTRY.exec(entry)?.groups ?? {};
  const isCutShort = /^(?!\s*["'])[^\n]*\s#\S/.test(written ?? '');
  const parsed = isCutShort ? undefined : fieldsIn(parseYaml(entry));
  return parsed ?? (written === undefined ? undefined : fieldsIn({ [key]: written.trim() }));
}

function fieldsIn(map: unknown): Partial<Fields> | undefined {
  if (!isRecord(map)) return undefined;
  const entries = Object.entries(map).map(([key, value]) => [key.toLowerCase(), value]);
  return Fields.partial().safeParse(Object.fromEntries(entries)).data;
}

function parseYaml(text: string): unknown {
  const document = parseDocument(text, { schema: 'failsafe', logLevel: 'silent' });
  try {
    return document.errors.length + document.warnings.length === 0 ? document.toJS() : undefined;
  } catch {
    // YAML reads a value that starts with * as an alias, and throws because the alias is not defined.
    return undefined;
  }
}
