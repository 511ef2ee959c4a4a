/**
 * Each pair of neighbouring characters in a word: 데드레터 gives 데드, 드레 and 레터. Korean attaches particles to its
 * words and spaces them freely, so a search index matches these pairs, which needs no dictionary.
 */
export function bigrams(word: string): string[] {
  return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
}
