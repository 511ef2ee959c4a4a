// The English nouns and capitals that both readers word their answers with.
import { counted, type Phrase } from '#libs/base';
import { label } from '#libs/forms';
import { formatCount } from '#libs/messages';

export interface Nouns {
  one: string;
  many: string;
  ko: string;
}

export function nouns(words: Phrase & { noun?: { one: string; many: string } }): Nouns {
  const one = label(words, 'en')
    .replace(/ies$/, 'y')
    .replace(/(?<![su])s$/, '');
  const many = one.endsWith('s') ? `${one}es` : `${one.replace(/(?<![aeiou])y$/, 'ie')}s`;
  return { one, many, ...words.noun, ko: label(words, 'ko') };
}

/** "3 zones", or "no zones". */
export function amount(count: number, { one, many }: Nouns): string {
  return count === 0 ? `no ${many}` : counted(count, one, many);
}

/** "3 of 300 zones", or "none of 300 zones". */
export function sayPart(part: number, whole: number, things: Nouns): string {
  return `${part === 0 ? 'none' : formatCount(part)} of ${amount(whole, things)}`;
}

/** Capitalizes a sentence, unless it begins with a name such as example.com or p95. */
export function capitalize(text: string): string {
  return text.replace(/^[a-z](?=[a-z-]*(?:[ :]|$))/, (first) => first.toUpperCase());
}
