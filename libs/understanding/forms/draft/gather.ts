// Gathers the terms that the rules leave into a draft. Every term must have a use, or there is no draft.
import type { Subject } from '#libs/forms';
import {
  canBe,
  isOptional,
  pastFiller,
  senseOf,
  type Hint,
  type Kind,
  type Sense,
  type Term,
} from '../grammar/sense.ts';
import { addParts, hasLoose, type Draft } from './draft.ts';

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

export function gather(terms: Term[], subject: Subject, hints: Set<Hint>, text: string): Draft | undefined {
  const draft: Draft = { subject, text, parts: {}, isNamed: false, isSpelledOut: false, hints, loose: [] };
  const kept = withoutOptional(terms);
  for (const [at, term] of kept.entries()) {
    const sense = chosenSense(term, draft);
    if (!sense && isIdleJoin(term, kept[at - 1], kept[at + 1], subject)) continue;
    if (!sense) return undefined;
    // "Requests" is a measure and "zone" a field, and each may name its subject too.
    const named = senseOf(term, 'subject');
    draft.isNamed ||= named !== undefined || senseOf(term, 'condition')?.namesSubject === true;
    const made = sense.kind === 'parts' ? sense.parts : (named ?? senseOf(term, 'phrase'))?.means;
    if (made && !addParts(draft.parts, made)) return undefined;
    draft.loose.push({ ...term, sense });
  }
  return { ...draft, isSpelledOut: listsColumns(draft) || hasLoose(draft, 'separator') };
}

/** The hints of a word that is passed over go to the term after it. */
function withoutOptional(terms: Term[]): Term[] {
  let leads: Hint[] = [];
  return terms.flatMap((term) => {
    leads = [...leads, ...term.leads];
    if (isOptional(term) && !canBe(term, ...LOOSE)) {
      leads = pastFiller(leads, term.senses);
      return [];
    }
    return [{ ...term, leads: leads.splice(0) }];
  });
}

/** A word such as "Ray ID" names the subject, but is a field once something else has named it. */
function chosenSense(term: Term, { subject, isNamed }: Draft): Sense | undefined {
  const field = isNamed && subject.kind === 'resource' ? senseOf(term, 'field') : undefined;
  return field ?? LOOSE.map((kind) => senseOf(term, kind)).find(Boolean);
}

/** "And" may stand between two things to show, or open a follow-up. It must not join two different questions. */
function isIdleJoin(term: Term, before: Term | undefined, after: Term | undefined, subject: Subject): boolean {
  const isBetween = (...kinds: Kind[]): boolean => canBe(before, ...kinds) && canBe(after, ...kinds);
  if (subject.kind === 'report' || !before) return canBe(term, 'and', 'or');
  // "Requests/bandwidth".
  if (!canBe(term, 'and')) return canBe(term, 'or') && term.typed === '/' && isBetween('measure', 'field');
  if (!after) return true;
  // "HSTS max age, and does it include subdomains?" asks for one more column.
  if (canBe(before, 'comma')) return subject.kind === 'resource' && canBe(after, 'field');

  // "By path and country" is one table, but "top paths and countries" is two.
  const addsGrouping = isGrouping(after)
    ? !canBe(before, 'field') || !canBe(after, 'field')
    : isGrouping(before) && canBe(after, 'field') && !canBe(before, 'field');
  const addsColumn = isBetween('measure', 'phrase') || (subject.kind === 'resource' && canBe(after, 'field'));
  // Two conditions of a list both hold. In "bots and 404s", though, two figures may be wanted.
  const addsCondition = isBetween('condition') && (subject.kind === 'resource' || after.leads.length > 0);
  // "And how many?".
  const asksOn = after.leads.includes('question') || after.leads.includes('look');
  return addsGrouping || addsColumn || addsCondition || asksOn;
}

function isGrouping(term: Term): boolean {
  return senseOf(term, 'parts')?.parts.by !== undefined;
}

/** "Zones: plan, status" is how an answer says a form that has no other part. */
function listsColumns({ text, loose: [first, ...shown] }: Draft): boolean {
  const areColumns = shown.length > 0 && shown.every(({ sense }) => sense.kind === 'field' || sense.kind === 'measure');
  return /^[^:]+: /.test(text) && canBe(first, 'subject') && areColumns;
}
