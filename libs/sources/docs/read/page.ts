import { basename } from 'node:path';
import { clipBetweenValues } from '#libs/base';
import { splitFrontMatter } from './front-matter.ts';
import { searchTerms } from './terms.ts';

const MAX_TITLE_CHARS = 200;
const MAX_EXCERPT_CHARS = 600;

const WEB_ADDRESS = /^https?:\/\/\S{1,2000}$/;
const COMMENTS = /^(?:\s*<!--(?:(?!-->).){0,4000}-->)*/s;
/**
 * Matches a `#` heading or an underlined heading, but only at the top of a page. Further down, a `#` line may be a
 * comment in a script.
 */
const HEADING = /^\s*(?:#{1,6}[^\S\n]+(?<marked>.+)|(?<underlined>[^\s#`~<>|-].*)\n(?:=+|-{2,})[^\S\n]*(?=\n|$))/;

export interface Page {
  /** The page's path within the runbook folder. */
  id: string;
  title: string;
  tags: string;
  text: string;
  /** Where people read the page, if its front matter says so. */
  url?: string;
}

export function parsePage(id: string, markdown: string): Page {
  const { fields, body } = splitFrontMatter(markdown.replaceAll(/\r\n?/g, '\n'));
  const { heading, text } = fields.title ? { heading: fields.title, text: body } : splitHeading(body);
  const title = heading ?? basename(id).replace(/\.\w+$/, '');
  return {
    id,
    title: clipBetweenValues(title.replaceAll(/\s+/g, ' ').trim(), MAX_TITLE_CHARS),
    tags: `${fields.tags} ${fields.keywords}`.trim(),
    text: text.trim(),
    ...(WEB_ADDRESS.test(fields.url) && URL.canParse(fields.url) && { url: fields.url }),
  };
}

function splitHeading(body: string): { heading: string | undefined; text: string } {
  const comments = COMMENTS.exec(body)?.[0] ?? '';
  const rest = body.slice(comments.length);
  const { marked, underlined } = HEADING.exec(rest)?.groups ?? {};
  return { heading: marked?.trimEnd().replace(/\s#+$/, '') ?? underlined, text: comments + rest.replace(HEADING, '') };
}

/** Returns all of a short page. For a long page, the excerpt starts at the line or sentence that has the most terms. */
export function excerptAround({ text }: Page, terms: string[]): string {
  if (text.length <= MAX_EXCERPT_CHARS) return text;
  const wanted = new Set(terms);
  const lines = text.split(/(?<=\n|[.!?] )/);
  const scores = lines.map((line) => new Set(searchTerms(line)).intersection(wanted).size);
  const best = scores.indexOf(scores.reduce((most, score) => Math.max(most, score)));
  return (best > 0 ? '…' : '') + clipBetweenValues(lines.slice(best).join(''), MAX_EXCERPT_CHARS);
}
