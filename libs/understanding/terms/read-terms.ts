// The first step of matching (see ../index.ts), from text to terms. The text is tidied (plain-text.ts) and cut into
// tokens (tokens.ts). Runs of tokens are then looked up as phrases (lexicon.ts). Phrases can overlap, so each way to
// cut the message has a cost, and the cheapest wins.
import { entryTerms, type Entry, type Lexicon } from './lexicon.ts';
import { withNames } from './names.ts';
import type { Term } from '../phrasing/term.ts';
import { plainText } from './plain-text.ts';
import { tokenize, type Token } from './tokens.ts';

/** The first step of the best reading from some token to the end of the message. */
interface Step {
  end: number;
  cost: number;
  entry?: Entry;
}

/** An unknown word costs more than any run of phrases, so a reading that explains more always wins. */
const UNKNOWN_COST = 100;
/** The cost of a space inside a Korean phrase. Korean spacing is loose, so this cost is only enough to break ties. */
const SPACE_COST = 0.1;
const HANGUL = /[가-힣]/;
/** The Korean particles that may follow a word of one syllable. */
const PARTICLES = '은는이가을를의에만로요들야줘좀랑와도';

/** Added to every message, so that a phrase that needs the end of a sentence also matches at the end of the message. */
const FULL_STOP = ' .';

/** The concepts of a message, in order, whichever way its words and values are spelt. */
export function readTerms(text: string, lexicon: Lexicon): Term[] {
  return withNames(segment(tokenize(plainText(text) + FULL_STOP, lexicon.spell), lexicon));
}

/** Finds the reading that leaves the least unexplained, in the fewest phrases. It works back from the last token. */
function segment(tokens: Token[], lexicon: Lexicon): Term[] {
  const steps: Step[] = Array.from({ length: tokens.length + 1 }, (_, end) => ({ end, cost: 0 }));
  for (let start = tokens.length - 1; start >= 0; start--) steps[start] = bestStep(start, tokens, steps, lexicon);

  const terms: Term[] = [];
  for (let start = 0, step = steps[0]; step && start < tokens.length; start = step.end, step = steps[start]) {
    const span = tokens.slice(start, step.end);
    const korean = span.some(isSyllable);
    const placeholders = span.filter(({ key }) => key.length > 1 && key.startsWith('{'));
    const meant = step.entry ? entryTerms(step.entry, placeholders) : span.flatMap((token) => token.terms);
    const { typed } = (span.length === 1 ? span : placeholders)[0] ?? {};
    terms.push(...meant.map((term) => ({ ...term, typed, korean })));
  }
  return terms;
}

function bestStep(start: number, tokens: Token[], steps: Step[], { entries, prefixes }: Lexicon): Step {
  const alone = tokens[start]?.terms[0]?.concept === 'unknown' ? UNKNOWN_COST : 1;
  let best: Step = { end: start + 1, cost: alone + (steps[start + 1]?.cost ?? 0) };
  let key = '';
  let cost = 1;
  for (let end = start + 1; end <= tokens.length; end++) {
    key += tokens[end - 1]?.key;
    if (!prefixes.has(key)) break;
    if (end > start + 1 && isSyllable(tokens[end - 1]) && !tokens[end - 1]?.glued) cost += SPACE_COST;
    const entry = entries.get(key);
    const next = steps[end];
    if (!entry || !next || splitsWord(tokens, start, { end, entry }, next)) continue;
    if (next.cost + cost <= best.cost) best = { end, cost: next.cost + cost, entry };
  }
  return best;
}

/**
 * Whether a match would split a longer Korean word. Short Korean words are also the syllables of longer words. An
 * unknown long word must stay unknown, and not fall apart into short words.
 */
function splitsWord(
  tokens: Token[],
  start: number,
  { end, entry }: { end: number; entry: Entry },
  next: Step,
): boolean {
  const [first, following] = [tokens[start], tokens[end]];
  if (!isSyllable(first) || !isSyllable(following) || !following?.glued) return false;
  // "인도" (India) is not two endings.
  if (entry.ending) return !first?.glued;
  // "이미지가 자꾸" ("the image keeps…") does not contain the word "가자" ("let's go"), which would span the space.
  if (end > start + 1) return !tokens[end - 1]?.glued && !next.entry;
  // "주간" (weekly) is not the verb "주" followed by an ending.
  const beginsWord = !first?.glued || !isSyllable(tokens[start - 1]);
  return !next.entry || (beginsWord && next.end === end + 1 && !PARTICLES.includes(following.key));
}

function isSyllable(token: Token | undefined): boolean {
  return HANGUL.test(token?.key ?? '');
}
