import { basename } from 'node:path';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { clipBetweenValues } from '#libs/language';
import { termsOf } from './terms.ts';

const MAX_TITLE_CHARS = 200;
const MAX_EXCERPT_CHARS = 600;

const FRONT_MATTER = /^---\n(?<yaml>.{0,4000}?)\n---(?:\n|$)/s;
/** Only at the top: further down, it may be a comment in a script. */
const HEADING = /^\s*#{1,2} +(?<title>.+)\n?/;

const Tags = z.union([z.string(), z.array(z.coerce.string()).transform((tags) => tags.join(' '))]).catch('');
const FrontMatter = z.object({ title: z.string().catch(''), tags: Tags, keywords: Tags });

export interface Page {
  /** Its path within the folder. */
  id: string;
  title: string;
  tags: string;
  text: string;
}

export function pageOf(id: string, markdown: string): Page {
  const whole = markdown.replaceAll(/\r\n?/g, '\n');
  const front = FRONT_MATTER.exec(whole);
  const fields = front ? frontMatterOf(front.groups?.yaml ?? '') : undefined;
  const body = fields ? whole.replace(FRONT_MATTER, '') : whole;
  const heading = fields?.title ? undefined : HEADING.exec(body);
  const title = fields?.title || heading?.groups?.title || basename(id).replace(/\.\w+$/, '');
  return {
    id,
    title: clipBetweenValues(title.trim(), MAX_TITLE_CHARS),
    tags: fields ? `${fields.tags} ${fields.keywords}` : '',
    text: body.slice(heading?.[0].length).trim(),
  };
}

/** What is not front matter after all is searched as text. */
function frontMatterOf(yaml: string): z.infer<typeof FrontMatter> | undefined {
  try {
    const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'silent' });
    return document.errors.length === 0 ? FrontMatter.safeParse(document.toJS()).data : undefined;
  } catch {
    return undefined;
  }
}

/** A short page whole, or a long one from the line that has most of the terms. */
export function excerptOf({ text }: Page, terms: string[]): string {
  if (text.length <= MAX_EXCERPT_CHARS) return text;
  const wanted = new Set(terms);
  const lines = text.split(/(?<=\n|[.!?] )/);
  const scores = lines.map((line) => new Set(termsOf(line)).intersection(wanted).size);
  const best = scores.indexOf(scores.reduce((most, score) => Math.max(most, score)));
  return (best > 0 ? '…' : '') + clipBetweenValues(lines.slice(best).join(''), MAX_EXCERPT_CHARS);
}
