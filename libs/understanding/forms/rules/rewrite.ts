// A rule replaces a run of neighbouring terms with what they mean together. The rules run once each, in order, so an
// earlier rule has the first claim on a word. This one makes a single term of "by" and "country":
//
//   rule(['by', 'field'], ([, { name }]) => asParts({ by: [name] }))
import type { Subject } from '#libs/forms';
import type { Form, Row } from '#libs/messages';
import {
  canBe,
  hintsOf,
  isOptional,
  type Hint,
  type Kind,
  type Sense,
  type SenseOf,
  type Term,
} from '../grammar/sense.ts';

/** The kind of sense that a term must have. With "?", the term may be absent. With "|", either kind will do. */
type Slot = Kind | `${Kind}?` | `${Kind}|${Kind}` | `${Kind}|${Kind}?`;
type Filled<Wanted> = Wanted extends `${infer Required}?`
  ? Filled<Required> | undefined
  : Wanted extends `${infer One}|${infer Other}`
    ? Filled<One> | Filled<Other>
    : SenseOf<Wanted & Kind>;

/** What the last answer showed. */
export interface Answered {
  /** Its form, whatever the subject. */
  form: Form | undefined;
  rows: Row[];
  /** The fields that its rows are grouped by. */
  by: string[] | undefined;
  /** The fields that have just one value in it, with that value. */
  pinned: Row;
}

/** What a rule can know beyond the senses that it matched. */
export interface Context {
  subject: Subject;
  /** The form that the message follows up on. */
  previous: Form;
  /** Whether `previous` was asked. Otherwise it only holds the scope under discussion. */
  isFollowUp: boolean;
  answered: Answered;
  hints: Set<Hint>;
  /** Whether the message is a form as an answer says it, part by part. */
  isSpelledOut: boolean;
  /** All the terms, as they stand. */
  terms: Term[];
}

export interface Site extends Context {
  /** The term in each slot. Its `leads` include those of any words that were passed over before it. */
  matched: (Term | undefined)[];
  before: Term[];
  after: Term[];
}

/** Each sense becomes one term, and an empty list removes the words. Undefined or false leaves them as they are. */
type Result = Sense | Sense[] | undefined | false;

export interface Rule {
  slots: { kinds: Kind[]; isOptional: boolean }[];
  make(senses: (Sense | undefined)[], site: Site): Result;
}

export function rule<const Slots extends Slot[]>(
  slots: Slots,
  make: (senses: { [At in keyof Slots]: Filled<Slots[At]> }, site: Site) => Result,
): Rule {
  return {
    slots: slots.map((slot) => ({ kinds: slot.replace('?', '').split('|') as Kind[], isOptional: slot.endsWith('?') })),
    make,
  };
}

/** Whether the matched words are all that the message says. */
export const isAlone = ({ before, after }: Site): boolean =>
  [...before, ...after].every(
    (term) => isOptional(term) || canBe(term, 'and') || (term === before[0] && /^now$/i.test(term.typed)),
  );

/** More optional words than this between two terms mean that the two are not neighbours. */
const MAX_PASSED = 3;

const isPassable = (term: Term): boolean => isOptional(term) && !canBe(term, 'comma', 'break', 'verb');

export function rewrite(rules: Rule[], context: Context): Term[] {
  let { terms } = context;
  let kinds = kindsIn(terms);
  for (const each of rules) {
    if (!each.slots.every((slot) => slot.isOptional || slot.kinds.some((kind) => kinds.has(kind)))) continue;
    for (let at = 0; at < terms.length; at++) {
      if (!mayBeginAt(each, terms[at])) continue;
      const rewritten = applyAt(each, at, { ...context, terms });
      if (!rewritten) continue;
      // A rule that joined terms is tried again on what it made, so that "a, b and c" becomes one list.
      if (rewritten.length < terms.length) at--;
      terms = rewritten;
      kinds = kindsIn(terms);
    }
  }
  return terms;
}

/** A quick test that rules out most places. */
function mayBeginAt({ slots: [first] }: Rule, term: Term | undefined): boolean {
  return !first || first.isOptional || canBe(term, ...first.kinds);
}

function kindsIn(terms: Term[]): Set<Kind> {
  return new Set(terms.flatMap(({ senses }) => senses.map(({ kind }) => kind)));
}

function applyAt(each: Rule, start: number, context: Context): Term[] | undefined {
  const { terms } = context;

  /** Tries each sense that fits the next slot, or else passes over the term, or else skips the slot. */
  function fill(
    at: number,
    senses: (Sense | undefined)[],
    matched: (Term | undefined)[],
    passed: Term[],
  ): Term[] | undefined {
    const slot = each.slots[senses.length];
    if (!slot) return passed.length === 0 ? finish(at, senses, matched) : undefined;
    const term = terms[at];
    for (const sense of term?.senses ?? []) {
      if (!term || !slot.kinds.includes(sense.kind)) continue;
      const leads = [...passed.flatMap((other) => [...other.leads, ...hintsOf(other.senses)]), ...term.leads];
      const found = fill(at + 1, [...senses, sense], [...matched, { ...term, leads }], []);
      if (found) return found;
    }
    const canPass = term && at > start && passed.length < MAX_PASSED && isPassable(term);
    const further = canPass ? fill(at + 1, senses, matched, [...passed, term]) : undefined;
    if (further || !slot.isOptional || passed.length > 0) return further;
    return fill(at, [...senses, undefined], [...matched, undefined], []);
  }

  function finish(end: number, senses: (Sense | undefined)[], matched: (Term | undefined)[]): Term[] | undefined {
    const [before, after] = [terms.slice(0, start), terms.slice(end)];
    const made = each.make(senses, { ...context, matched, before, after });
    if (!made) return undefined;
    const { leads = [], typed = '', language } = terms[start] ?? {};
    return [
      ...before,
      ...[made].flat().map((sense, at) => ({ senses: [sense], typed, language, leads: at === 0 ? leads : [] })),
      ...after,
    ];
  }

  return fill(start, [], [], []);
}
