// A draft is what the rules made of a message: the parts that are settled, and the terms that are still loose.
import type { Subject } from '#libs/forms';
import { senseOf, type Hint, type Kind, type Parts, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';

/** A term that is left for `arrange` to place, with the one sense that it is taken in. */
export interface LooseTerm extends Term {
  sense: Sense;
}

export interface Draft<Of extends Subject = Subject> {
  subject: Of;
  /** The tidied message. */
  text: string;
  parts: Parts;
  /** Whether the message names the subject. */
  isNamed: boolean;
  /** Whether the message is a form as an answer says it. Nothing is then added to it or doubted. */
  isSpelledOut: boolean;
  hints: Set<Hint>;
  loose: LooseTerm[];
}

export function looseOf<Wanted extends Kind>({ loose }: Draft, kind: Wanted): SenseOf<Wanted>[] {
  return loose.map(({ sense }) => sense).filter((sense): sense is SenseOf<Wanted> => sense.kind === kind);
}

export function hasLoose({ loose }: Draft, ...kinds: Kind[]): boolean {
  return loose.some(({ sense }) => kinds.includes(sense.kind));
}

export function hasHint({ hints }: Draft, ...wanted: Hint[]): boolean {
  return wanted.some((hint) => hints.has(hint));
}

/** Returns the term that the "how many" at `at` counts. It comes next in English, and just before in Korean. */
export function countedTerm({ loose }: Draft, at: number): LooseTerm | undefined {
  if (loose[at]?.language === 'ko') return loose[at - 1];
  // "How many Korean IPs" counts the addresses.
  const [next, noun] = loose.slice(at + 1);
  const isDescribed = next?.sense.kind === 'condition' && noun?.leads.length === 0 && senseOf(noun, 'field')?.isPlural;
  return isDescribed ? noun : next;
}

/** Whether the message asks for several things: "buckets", or "bucket list". */
export function isPlural({ loose }: Draft): boolean {
  return loose.some((term) => senseOf(term, 'subject')?.isPlural === true || senseOf(term, 'list'));
}

/** Whether the message has the word for the members of a scope, such as "zones". */
export function namesScopeField({ loose, subject }: Draft): boolean {
  return loose.some((term) => senseOf(term, 'field')?.name === subject.scope);
}

/** Lists grow. Any other part may be given only once, so false means that the message contradicts itself. */
export function addParts(parts: Parts, added: Parts): boolean {
  const all: Record<string, unknown> = parts;
  for (const [name, value] of Object.entries(added)) {
    const earlier = all[name];
    // In "traffic to example.com from example.org", only one of the two is the scope.
    if (name !== 'scope' && Array.isArray(earlier) && Array.isArray(value))
      all[name] = withoutRepeats<unknown>([earlier, value].flat());
    // "Hourly" says more than "over time", and does not contradict it.
    else if (earlier === undefined || (name === 'grain' && earlier === 'auto')) all[name] = value;
    else if (!isSame(earlier, value) && !(name === 'grain' && value === 'auto')) return false;
  }
  return true;
}

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function withoutRepeats<Item>(items: Item[]): Item[] {
  return items.filter((item, at) => items.findIndex((other) => isSame(item, other)) === at);
}

/** Places some of the loose words, given what earlier steps have added. Undefined means that one has no place. */
export type Step<Question> = (question: Question, added: Parts[]) => Parts[] | undefined;

export function runSteps<Question>(steps: Step<Question>[], question: Question): Parts[] | undefined {
  const added: Parts[] = [];
  for (const step of steps) {
    const parts = step(question, added);
    if (!parts) return undefined;
    added.push(...parts);
  }
  return added;
}
