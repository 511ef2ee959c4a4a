// A record's tags as Cloudflare writes them in a file: `team:web,"note:a, b",cf-proxied:true`.
import { quoted, unescaped } from './txt.ts';

export const TAGS_MARK = 'cf_tags=';
export const PROXIED_TAG = 'cf-proxied:';

/** The tags that stand for a record's settings, and not for tags. */
export const SETTING_TAGS = { flatten_cname: 'cf-flatten-cname' };

export function readTags(text: string): string[] {
  return [...text.matchAll(/\s*"((?:[^"\\]|\\.)*)"|[^,]+/gs)]
    .map(([bare, inQuotes]) => (inQuotes === undefined ? bare.trim() : unescaped(inQuotes)))
    .filter(Boolean);
}

export const writeTags = (tags: string[]): string =>
  tags.map((tag) => (/^[\w:./-]+$/.test(tag) ? tag : quoted(tag))).join(',');
