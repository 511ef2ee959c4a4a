// Gathers what the rules made of a message. Every term must have a use, or there is no draft.
import type { Subject } from '#libs/forms';
import {
  isOptional,
  pastFiller,
  senseOf,
  type Hint,
  type Kind,
  type Parts,
  type Sense,
  type SenseOf,
  type Term,
} from './grammar/sense.ts';

export interface Draft {
  subject: Subject;
  /** The tidied message. */
  text: string;
  parts: Parts;
  /** Whether the message names the subject. */
  isNamed: boolean;
  /** Whether the message is a form as an answer says it. Nothing is then added to it or doubted. */
  isSpelledOut: boolean;
  hints: Set<Hint>;
  /** The terms that are left for `arrange` to place, each with the one sense that it is taken in. */
  loose: (Term & { sense: Sense })[];
}

/** The senses that a term may be left with, in the order of preference. */
const LOOSE: Kind[] = [
  'parts',
  'condition',
  'removal',
  'measure',
  'subject',
  'phrase',
  'field',
  'rank',
  'top',
  'count',
  'share',
  'growth',
  'compare',
  'breakdown',
  'timeUnit',
  'unit',
  'list',
  'chart',
  'separator',
  'do',
];

/** "And" may stand between two things to show, or open a follow-up. It must not join two different questions. */
function isIdleJoin(term: Term, before: Term | undefined, after: Term | undefined, subject: Subject): boolean {
  const isBetween = (kinds: Kind[]): boolean =>
    [before, after].every((other) => other?.senses.some(({ kind }) => kinds.includes(kind)));
  const groups = (other: Term | undefined): boolean =>
    senseOf(other, 'parts')?.parts.by !== undefined || senseOf(other, 'field') !== undefined;
  if (!senseOf(term, 'and'))
    return senseOf(term, 'or') !== undefined && term.typed === '/' && isBetween(['measure', 'field']);
  if (!before || !after || senseOf(before, 'comma')) return !before || !after;
  // "By path and country" is one table, but "top paths and countries" is two.
  const isGrouping = groups(before) && groups(after) && !isBetween(['field']);
  const isSameKind =
    isBetween(['measure', 'phrase']) ||
    (senseOf(after, 'parts')?.parts.by !== undefined && !senseOf(before, 'field')) ||
    isGrouping ||
    (subject.kind === 'resource' && senseOf(after, 'field') !== undefined);
  // Two conditions of a list both hold. In "bots and 404s", though, two figures may be wanted.
  return (
    isSameKind ||
    after.leads.includes('question') ||
    after.leads.includes('look') ||
    (isBetween(['condition']) && (subject.kind === 'resource' || after.leads.length > 0))
  );
}

/** The hints of a word that is passed over go to the term after it. */
function withoutOptional(terms: Term[]): Term[] {
  let leads: Hint[] = [];
  return terms.flatMap((term) => {
    leads = [...leads, ...term.leads];
    if (isOptional(term) && !term.senses.some(({ kind }) => LOOSE.includes(kind))) {
      leads = pastFiller(leads, term.senses);
      return [];
    }
    return [{ ...term, leads: leads.splice(0) }];
  });
}

export function gather(terms: Term[], subject: Subject, hints: Set<Hint>, text: string): Draft | undefined {
  const draft: Draft = { subject, text, parts: {}, isNamed: false, isSpelledOut: false, hints, loose: [] };
  const kept = withoutOptional(terms);
  for (const [at, term] of kept.entries()) {
    // A word such as "Ray ID" names the subject, but is a field once something else has named it.
    const sense =
      (draft.isNamed && subject.kind === 'resource' ? senseOf(term, 'field') : undefined) ??
      LOOSE.map((kind) => senseOf(term, kind)).find(Boolean);
    if (!sense && isIdleJoin(term, kept[at - 1], kept[at + 1], subject)) continue;
    if (!sense) return undefined;
    // "Requests" is a measure and "zone" a field, and each may name its subject too.
    const named = senseOf(term, 'subject');
    draft.isNamed ||= named !== undefined || senseOf(term, 'condition')?.namesSubject === true;
    const made = sense.kind === 'parts' ? sense.parts : (named ?? senseOf(term, 'phrase'))?.means;
    if (made && !addParts(draft.parts, made)) return undefined;
    draft.loose.push({ ...term, sense });
  }
  const [first, ...shown] = draft.loose;
  const listsColumns =
    /^[^:]+: /.test(text) &&
    senseOf(first, 'subject') !== undefined &&
    shown.length > 0 &&
    shown.every(({ sense }) => sense.kind === 'field' || sense.kind === 'measure');
  return { ...draft, isSpelledOut: listsColumns || hasLoose(draft, 'separator') };
}

/** Lists grow. Any other part may be given only once, so false means that the message contradicts itself. */
export function addParts(parts: Parts, added: Parts): boolean {
  const all: Record<string, unknown> = parts;
  for (const [name, value] of Object.entries(added)) {
    const earlier = all[name];
    // In "traffic to example.com from example.org", only one of the two is the scope.
    if (name !== 'scope' && Array.isArray(earlier) && Array.isArray(value))
      all[name] = withoutRepeats<unknown>([earlier, value].flat());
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

export function looseOf<Wanted extends Kind>({ loose }: Draft, kind: Wanted): SenseOf<Wanted>[] {
  return loose.flatMap(({ sense }) => senseOf({ senses: [sense], typed: '', leads: [] }, kind) ?? []);
}

export function hasLoose({ loose }: Draft, kind: Kind): boolean {
  return loose.some(({ sense }) => sense.kind === kind);
}
