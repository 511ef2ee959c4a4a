import { distance } from 'fastest-levenshtein';

const MAX_EDITS = 3;

const letters = (name: string): string => name.toLowerCase().replaceAll(/[\s_-]/g, '');

/** Finds the closest name in `known`, ignoring case and word separators, and says how many edits away that name is. */
export function nearestSpelling(name: string, known: string[]): { name: string; edits: number } | undefined {
  const measured = known.map((other) => ({ name: other, edits: distance(letters(name), letters(other)) }));
  return measured.sort((a, b) => a.edits - b.edits)[0];
}

/** The known name that `key` is probably a typo of. */
export function likelySpelling(key: string, known: string[]): string | undefined {
  const nearest = nearestSpelling(key, known);
  return nearest && nearest.edits <= Math.min(MAX_EDITS, Math.ceil(key.length / 2)) ? nearest.name : undefined;
}

export function unknownNameMessage(key: string, known: string[], kind = 'key'): string {
  const meant = likelySpelling(key, known);
  if (meant !== undefined) return `Unknown ${kind}. Did you mean ${meant}?`;
  return known.length === 0 ? `Unknown ${kind}` : `Unknown ${kind}. The ${kind}s here are ${known.join(', ')}`;
}
