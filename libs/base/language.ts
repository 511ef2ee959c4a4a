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

/** Matches quoted text, links and names with dots. These are things asked about, not the asker's own words. */
const MENTIONED =
  /"[^"]*"|“[^”]*”|`[^`]*`|https?:\/\/[!-~]+|(?<![\p{L}\d-])[\p{L}\d-]+\.(?:한국|(?=[a-z]))[a-z\d.-]*/giu;

/**
 * Detects the language of a message. Korean questions are full of English terms, so one Korean word makes the message
 * Korean. Returns undefined when there are no words.
 */
export function detectLanguage(text: string): Language | undefined {
  const words = text.replace(MENTIONED, ' ');
  if (/\p{Script=Hangul}/u.test(words)) return 'ko';
  return /[a-z]/i.test(words) ? 'en' : undefined;
}
