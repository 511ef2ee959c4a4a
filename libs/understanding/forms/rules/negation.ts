// "Not" turns a condition round. "Has no" is different: "zones with no 5xx" are not the zones' other responses.
import type { Condition } from '#libs/messages';
import { asParts, canBe, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { usualFigure } from '../subjects/traits.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { isSameTest, negated } from './values.ts';

/** `owners` are the terms that may name the zones which lack something. */
function hasNo(lacked: Sense, owners: Term[], { subject, previous, hints }: Site): Sense[] | undefined {
  const { scope } = subject;
  // After an answer by zone, "any with no traffic?" is about the zones too.
  const isOfZones =
    owners.some((term) => senseOf(term, 'field')?.name === scope) ||
    (previous.by?.join() === scope && hints.has('which'));
  if (!scope || scope === 'self' || !isOfZones) return undefined;
  const field = lacked.kind === 'measure' ? lacked.name : usualFigure(subject);
  return [lacked, asParts({ having: [{ field, op: 'is', values: [0] }] })];
}

function opposite({ condition }: SenseOf<'condition'>, { subject }: Site): Sense {
  return { kind: 'condition', condition: negated(subject, condition) };
}

/** Whether "no" tells which of something are wanted, as in "paths with no errors". It then excludes nothing. */
function describesField({ subject, before, matched: [marker] }: Site): boolean {
  const followsField = before.some((term) => canBe(term, 'field')) && !before.some((term) => canBe(term, 'top'));
  return subject.kind === 'dataset' && canBe(marker, 'none', 'noneAfter') && followsField;
}

/** In "not bots and 404s", the second may or may not be excluded too, so the rules leave such a message alone. */
function joinsAnother(join: Term | undefined, other: Term | undefined): boolean {
  return canBe(join, 'and', 'or') && canBe(other, 'condition');
}

/** "Blocked" says which of the "threats" are meant. */
function isWithin({ values }: Condition, wider: Condition): boolean {
  return values.length < wider.values.length && values.every((value) => wider.values.includes(value));
}

export const NEGATION_RULES: Rule[] = [
  // "Zones with no MX record", "MX 없는 존".
  rule(['none', 'condition|subject'], ([, lacked], site) => hasNo(lacked, site.before, site)),
  rule(['none', 'measure|phrase'], ([, lacked], site) => hasNo(lacked, site.before, site)),
  rule(['condition|subject', 'noneAfter'], ([lacked], site) => hasNo(lacked, [...site.before, ...site.after], site)),
  rule(['measure|phrase', 'noneAfter'], ([lacked], site) => hasNo(lacked, [...site.before, ...site.after], site)),

  // "Except requests from Korea", "한국 요청 빼고".
  rule(['not', 'subject?', 'condition'], ([, , excluded], site) => {
    const isUnclear = joinsAnother(site.after[0], site.after[1]) || describesField(site);
    return !isUnclear && opposite(excluded, site);
  }),
  rule(['condition', 'subject?', 'notAfter'], ([excluded, named], site) => {
    const isUnclear = joinsAnother(site.before.at(-1), site.before.at(-2));
    return !isUnclear && [opposite(excluded, site), ...(named ? [named] : [])];
  }),
  // "확장자 말고 타입별" (by type, not by extension) turns down a field for another.
  rule(['field', 'notAfter', 'parts'], ([, , wanted], { subject, isFollowUp }) => {
    return subject.kind === 'dataset' && !isFollowUp && wanted.parts.by !== undefined && wanted;
  }),
  // In "4xx errors", the status says which errors are meant.
  rule(['condition'], ([general], { before, after }) => {
    const others = [...before, ...after].flatMap((term) => senseOf(term, 'condition') ?? []);
    const isNarrowed = others.some(
      (other) =>
        (!other.namesSubject || isWithin(other.condition, general.condition)) &&
        isSameTest(other.condition, general.condition),
    );
    return general.namesSubject === true && isNarrowed && { kind: 'subject' };
  }),
];

const removal = (name: string): Sense => ({ kind: 'removal', names: [name] });

/** These turn down a part of the last answer. */
export const CORRECTION_RULES: Rule[] = [
  // After an answer by country, "drop Korea".
  rule(['drop', 'condition'], ([, excluded], site) => {
    const isGroup = site.subject.kind === 'dataset' && site.previous.by?.includes(excluded.condition.field);
    return isGroup && opposite(excluded, site);
  }),
  // "By user agent, not IP", "IP 말고 UA별로".
  rule(
    ['not', 'field'],
    ([, { name }], { previous, before }) => before.length > 0 && previous.by?.includes(name) && removal(name),
  ),
  rule(['field', 'notAfter'], ([{ name }], { previous, after: [next] }) => {
    const isReplaced = canBe(next, 'field') || senseOf(next, 'parts')?.parts.by !== undefined;
    return isReplaced && previous.by?.includes(name) && removal(name);
  }),
  // "In bytes, not requests", "요청 수 말고 대역폭". Something else must take the place of the measure.
  rule(
    ['not', 'measure'],
    ([, { name }], { before, after }) =>
      [...before, ...after].some((term) => canBe(term, 'measure', 'unit') || senseOf(term, 'parts')?.parts.show) &&
      removal(name),
  ),
  rule(
    ['measure', 'notAfter'],
    ([{ name }], { after }) => after.some((term) => canBe(term, 'measure')) && removal(name),
  ),
];
