// Corrects the slips of the fingers that cannot make another word: two letters swapped, and a letter doubled or left
// out. A changed letter is corrected only in a long word, because "locked" is not "looked".

const MIN_SWAPPED = 4;
const MIN_SHORTENED = 5;
const MIN_CHANGED = 10;
const MAX_LETTERS = 20;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz'.split('');

/** Returns the one known word that the typed word is a slip for, if there is just one. */
export function correctTypo(typed: string, known: Set<string>): string | undefined {
  const word = typed.toLowerCase();
  if (word.length < MIN_SWAPPED || word.length > MAX_LETTERS || known.has(word) || known.has(word.replace(/s$/, '')))
    return undefined;
  const slips = word.split('').flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const isLong = word.length >= MIN_SHORTENED && at > 0;
    return [
      before + after.charAt(0) + letter + after.slice(1),
      before + letter + letter + after,
      ...(after.startsWith(letter) ? [before + after] : []),
      ...(word.length >= MIN_CHANGED && at > 0 ? LETTERS.map((other) => before + other + after) : []),
      ...(isLong ? LETTERS.map((missing) => before + missing + letter + after) : []),
    ];
  });
  // "Gettin".
  if (word.endsWith('in')) slips.push(`${word}g`);
  const [only, ...others] = new Set(slips.filter((slip) => known.has(slip)));
  return others.length === 0 ? only : undefined;
}
