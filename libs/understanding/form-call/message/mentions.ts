// What a message says about one subject, term by term, and which of the terms it negates. The rules could not put the
// terms together, so nothing here depends on their order beyond a term's neighbours.
import type { Subject } from '#libs/forms';
import type { Operator } from '#libs/messages';
import {
  isOptional,
  senseOf,
  type Hint,
  type Kind,
  type Parts,
  type SenseOf,
  type Term,
} from '../../forms/grammar/sense.ts';
import { isComparison } from '../../forms/rules/values.ts';
import type { Words } from '../../forms/words/look-up.ts';
import { splitTerms } from '../../forms/words/terms.ts';

/** `either` is for a doubtful negation: "DMARC 없어?" (is there no DMARC?) may only ask whether there is one. */
export type Polarity = 'wanted' | 'negated' | 'either';

export interface Mention extends Term {
  polarity: Polarity;
  /** The comparison beside it, as "over" is beside 1,000. */
  bound?: Operator;
}

export interface Said {
  subject: Subject;
  /** The tidied message, without its literals. */
  text: string;
  mentions: Mention[];
  hints: Set<Hint>;
  unknown: string[];
  /** The negations that apply to no known term, as in "disabled rules". */
  strayNegations: Mention[];
}

const BEFORE: Kind[] = ['not', 'none'];
const AFTER: Kind[] = ['notAfter', 'noneAfter'];
const VALUES: Kind[] = ['literal', 'value', 'phrase', 'number', 'time'];
const DECLARED: Kind[] = ['field', 'value', 'phrase', 'subject'];
const BOUNDARIES: Kind[] = ['break', 'separator', 'comma'];

export function is(term: Term | undefined, ...kinds: Kind[]): boolean {
  return term?.senses.some(({ kind }) => kinds.includes(kind)) === true;
}

export function sensesOf<Wanted extends Kind>({ mentions }: Said, kind: Wanted): SenseOf<Wanted>[] {
  return mentions.flatMap(({ senses }) => senses.filter((sense): sense is SenseOf<Wanted> => sense.kind === kind));
}

export function says({ mentions }: Said, ...kinds: Kind[]): boolean {
  return mentions.some((mention) => is(mention, ...kinds));
}

/** What the message's shorthands stand for. */
export function shorthandsOf(said: Said): Parts[] {
  return [...sensesOf(said, 'subject'), ...sensesOf(said, 'phrase')].flatMap(({ means }) => means ?? []);
}

export function namesField(said: Said, field: string): boolean {
  return [...sensesOf(said, 'field'), ...sensesOf(said, 'verb')].some(({ name }) => name === field);
}

export function findMentions(words: Words, subject: Subject): Said {
  const { terms, hints, unknown } = splitTerms(words, subject);
  const mentions = terms.map((term, at): Mention => ({ ...term, polarity: 'wanted', bound: boundAt(terms, at) }));
  const strayNegations: Mention[] = [];
  for (const [at, marker] of mentions.entries()) {
    const [behind, ahead] = [mentions.slice(0, at).toReversed(), mentions.slice(at + 1)];
    const targets = targetsOf(marker, behind, ahead);
    // In "not from handhelds on example.com", the negation is more likely the unknown word's than the host's.
    const [first] = targets ?? [];
    const between = first ? mentions.slice(...[at, mentions.indexOf(first)].toSorted((a, b) => a - b)) : [];
    const isSetting = is(first, 'time') || senseOf(first, 'literal')?.shape === 'host';
    const isFar = isSetting && between.some(({ typed }) => unknown.includes(typed));
    if (targets?.length === 0 || isFar) strayNegations.push(marker);
    for (const target of targets ?? []) {
      const flipped = target.polarity === 'negated' ? 'wanted' : 'negated';
      target.polarity = isOptional(marker) || isFar || target.polarity === 'either' ? 'either' : flipped;
    }
  }
  return { subject, text: words.text, mentions, hints, unknown, strayNegations };
}

function boundAt(terms: Term[], at: number): Operator | undefined {
  const before = terms[at - 1]?.senses.filter(({ kind }) => kind === 'test') ?? [];
  const after = terms[at + 1]?.senses.filter(({ kind }) => kind === 'testAfter') ?? [];
  return [...before, ...after].flatMap((sense) => ('op' in sense ? sense.op : [])).find(isComparison);
}

/** Returns the terms that a marker turns round, or undefined if it is no negation. Both lists begin beside it. */
function targetsOf(marker: Mention, behind: Mention[], ahead: Mention[]): Mention[] | undefined {
  const isState = (term: Mention | undefined): boolean => is(term, 'state') && !is(term, ...DECLARED);
  // "HSTS off", "HSTS not enabled" and "HSTS 켜져 있지 않은" all turn the field round.
  if (senseOf(marker, 'state')?.isOn === false) {
    const fields = switched(behind, ahead);
    return fields.length === 0 && is(marker, ...DECLARED) ? undefined : fields;
  }
  // In "not on the free plan", "on" is a preposition.
  if (is(marker, ...BEFORE) && isState(ahead[0]) && !is(ahead[1], 'value', 'phrase'))
    return switched(behind, ahead.slice(1));
  if (is(marker, ...AFTER) && isState(behind[0])) return switched(behind.slice(1), ahead);
  if (!is(marker, ...BEFORE, ...AFTER) || is(marker, ...DECLARED)) return undefined;
  // 비 and 미 negate a known word, but also begin 비용 (cost) and 미리보기 (preview).
  if (/^[비미]$/.test(marker.typed) && ahead[0]?.senses.length === 0) return undefined;
  const [first, second] = is(marker, ...BEFORE) ? [ahead, behind] : [behind, ahead];
  // "Zones with no traffic last week" lack the traffic itself, but "excluding traffic from Korea" is about Korea.
  const noun = first.find((term) => isOperand(term) || is(term, 'subject'));
  const isBare = noun !== undefined && is(noun, 'subject') && senseOf(noun, 'subject')?.means === undefined;
  const beyond = isBare ? operands(first.slice(first.indexOf(noun) + 1)).filter((term) => !is(term, 'time')) : [];
  const found = !isBare ? operands(first) : beyond.length > 0 ? beyond : [noun];
  // "Missing" stands on either side of its noun, and so does the Korean 안 of a verb that nothing declares.
  const isTwoSided = (is(marker, ...BEFORE) && is(marker, ...AFTER)) || marker.typed === '안';
  return found.length === 0 && isTwoSided ? operands(second) : found;
}

function switched(behind: Mention[], ahead: Mention[]): Mention[] {
  const side = [behind, ahead].find((terms) => is(terms.find(isOperand), 'field'));
  return side ? operands(side) : [];
}

function isOperand(term: Mention): boolean {
  return is(term, ...VALUES, 'field', 'measure') || senseOf(term, 'subject')?.means !== undefined;
}

/** Returns the nearest term that can be negated, with those that are listed beside it. */
function operands(terms: Mention[]): Mention[] {
  const at = terms.findIndex((term) => isOperand(term) || is(term, ...BOUNDARIES));
  const [nearest, join, ...rest] = at < 0 ? [] : terms.slice(at);
  if (!nearest || !isOperand(nearest)) return [];
  // In "excluding status 404", the field only introduces the value.
  const value = is(join, 'test', 'testAfter') ? rest[0] : join;
  if (is(nearest, 'field') && value && isValueOf(nearest, value)) return operands(terms.slice(terms.indexOf(value)));
  const [next] = rest;
  const isListed = next && (is(join, 'or') || (is(join, 'and', 'comma') && sortOf(next) === sortOf(nearest)));
  return isListed ? [nearest, ...operands(rest)] : [nearest];
}

function isValueOf(field: Mention, value: Mention): boolean {
  if (value.leads.includes('place') || field.leads.includes('place')) return false;
  const literal = senseOf(value, 'literal');
  if (literal) return literal.shape !== 'host';
  return senseOf(value, 'value')?.field === senseOf(field, 'field')?.name;
}

function sortOf(term: Term): string | undefined {
  return senseOf(term, 'value')?.field ?? senseOf(term, 'literal')?.shape ?? term.senses[0]?.kind;
}
