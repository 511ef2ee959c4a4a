import { type Entry, type Lexicon, termsOf } from './lexicon.ts';
import type { Term } from './phrasing.ts';
import { plainText } from './plain-text.ts';
import { type Token, tokenize } from './tokens.ts';

/** The first step of the best reading from some token to the end of the message. */
interface Step {
  end: number;
  cost: number;
  entry?: Entry;
}

/** Dearer than any run of phrases, so a reading that explains more always wins. */
const UNKNOWN_COST = 100;
const HANGUL = /[가-힣]/;

/** The concepts of a message, in order: the reading that leaves least unexplained, in the fewest phrases. */
export function readTerms(text: string, lexicon: Lexicon): Term[] {
  const tokens = tokenize(plainText(text), lexicon.spell);
  const steps: Step[] = Array.from({ length: tokens.length + 1 }, (_, end) => ({ end, cost: 0 }));
  for (let start = tokens.length - 1; start >= 0; start--) steps[start] = bestStep(start, tokens, steps, lexicon);

  const terms: Term[] = [];
  for (let start = 0, step = steps[0]; step && start < tokens.length; start = step.end, step = steps[start]) {
    const span = tokens.slice(start, step.end);
    const korean = span.some(({ key }) => HANGUL.test(key));
    const placeholders = span.filter(({ key }) => key.length > 1 && key.startsWith('{'));
    const meant = step.entry ? termsOf(step.entry, placeholders) : span.flatMap((token) => token.terms);
    terms.push(...meant.map((term) => ({ ...term, korean })));
  }
  return terms;
}

function bestStep(start: number, tokens: Token[], steps: Step[], { entries, prefixes }: Lexicon): Step {
  const first = tokens[start];
  const alone = first?.terms[0]?.concept === 'unknown' ? UNKNOWN_COST : 1;
  let best: Step = { end: start + 1, cost: alone + (steps[start + 1]?.cost ?? 0) };
  let key = '';
  for (let end = start + 1; end <= tokens.length; end++) {
    key += tokens[end - 1]?.key;
    if (!prefixes.has(key)) break;
    const entry = entries.get(key);
    const next = steps[end];
    // "인도" (India) is not the endings "인" and "도".
    if (!entry || !next || (entry.ending && !first?.glued && HANGUL.test(tokens[start - 1]?.key ?? '가'))) continue;
    // Nor is "수" (count) to be found in every unknown word that begins with it.
    const runsOn = tokens[end]?.glued && !next.entry && HANGUL.test(tokens[end]?.key ?? '');
    if (runsOn && key.length === 1 && HANGUL.test(key) && !entry.ending) continue;
    if (next.cost + 1 <= best.cost) best = { end, cost: next.cost + 1, entry };
  }
  return best;
}
