import { z } from 'zod';

export const Language = z.enum(['en', 'ko']);
export type Language = z.infer<typeof Language>;

/** Text that a person may read, in every language that opsgate answers in. */
export const Phrase = z.object({ en: z.string(), ko: z.string() });
export type Phrase = z.infer<typeof Phrase>;

/** How one reader wants words, numbers and times shown. */
export interface Locale {
  language: Language;
  timezone: string;
}

/** Quoted text, links and names with dots are things asked about, not the asker's own words. */
const MENTIONED =
  /"[^"]*"|“[^”]*”|`[^`]*`|https?:\/\/[!-~]+|(?<![\p{L}\d-])[\p{L}\d-]+\.(?:한국|(?=[a-z]))[a-z\d.-]*/giu;

/** Korean questions are full of English terms, so any Korean word decides. Undefined when there are no words. */
export function detectLanguage(text: string): Language | undefined {
  const words = text.replace(MENTIONED, ' ');
  if (/\p{Script=Hangul}/u.test(words)) return 'ko';
  return /[a-z]/i.test(words) ? 'en' : undefined;
}

/** "1 zone", "1,200 zones". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

/** At most `max` UTF-16 units, ending in an ellipsis when cut, and never on half a character. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** These scripts can go on for long with no space, and no address or number is written in them. */
const WORD = String.raw`[^\s,;"'{}\p{Script=Hangul}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]*`;
/** The word that ends at a place, with the groups before it when a number runs on: `+82 10 12`. */
const LAST_VALUE = new RegExp(String.raw`(?<=(\s*(?:${WORD}[\p{Nd})-]\s+(?=[\p{Nd}(\s-]))*${WORD}))`, 'uy');

/** Ends between values, because half of an address or a number would no longer be recognized as personal data. */
export function clipBetweenValues(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const end = text.slice(0, maxChars).isWellFormed() ? maxChars : maxChars - 1;
  LAST_VALUE.lastIndex = end;
  return `${text.slice(0, end - (LAST_VALUE.exec(text)?.[1]?.length ?? 0))}…`;
}
