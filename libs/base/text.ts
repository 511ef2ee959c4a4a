/** Writes a count with its noun, such as "1 zone" or "1,200 zones". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

/** Shortens text to at most `max` UTF-16 units. Text that was cut ends in an ellipsis. No character is cut in half. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/**
 * Matches a word that could be an email address or a number. It leaves out Korean, Chinese and Japanese script, which
 * can run on for long without a space, and in which no such value is written.
 */
const WORD = String.raw`[^\s,;"'{}\p{Script=Hangul}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]*`;
/**
 * Captures the word that ends at `lastIndex`. For a number with spaces, such as `+82 10 12`, it also captures the
 * earlier groups of digits.
 */
const LAST_VALUE = new RegExp(String.raw`(?<=(\s*(?:${WORD}[\p{Nd})-]\s+(?=[\p{Nd}(\s-]))*${WORD}))`, 'uy');

/**
 * Like `clip`, but never cuts a value: half of an address or a number would no longer be recognized as personal data.
 */
export function clipBetweenValues(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const end = text.slice(0, maxChars).isWellFormed() ? maxChars : maxChars - 1;
  LAST_VALUE.lastIndex = end;
  return `${text.slice(0, end - (LAST_VALUE.exec(text)?.[1]?.length ?? 0))}…`;
}

/**
 * Each pair of neighbouring characters in a word: 데드레터 gives 데드, 드레 and 레터. Korean attaches particles to its
 * words and spaces them freely, so a search index matches these pairs, which needs no dictionary.
 */
export function bigrams(word: string): string[] {
  return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
}

/** Matches control characters. They become spaces, so that fetched data cannot control the terminal that shows it. */
const CONTROLS = /[^\P{Cc}\n]|\p{Bidi_Control}/gu;

export const withoutControls = (text: string): string => text.replace(CONTROLS, ' ');
