// "Not" turns a condition round. "Has no" is different: "zones with no 5xx" are not the zones' other responses.
import { isDeepStrictEqual } from 'node:util';
import type { Subject } from '#libs/forms';
import type { Condition } from '#libs/messages';
import { senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { parts } from './groupings.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { negated } from './values.ts';

/** The figure that a threshold is on when it names none. */
export function usualFigure(subject: Subject): string {
  return subject.kind === 'dataset' ? (Object.keys(subject.measures)[0] ?? '') : 'count';
}

const owns = (terms: Term[], { scope }: Subject): boolean =>
  scope !== undefined && terms.some((term) => senseOf(term, 'field')?.name === scope);

function hasNo(
  lacked: SenseOf<'condition' | 'subject' | 'measure' | 'phrase'>,
  owners: Term[],
  { subject }: Site,
): Sense[] | undefined {
  if (!owns(owners, subject) || subject.scope === 'self') return undefined;
  const field = lacked.kind === 'measure' ? lacked.name : usualFigure(subject);
  return [lacked, parts({ having: [{ field, op: 'is', values: [0] }] })];
}

function opposite({ condition }: SenseOf<'condition'>, { subject }: Site): Sense {
  return { kind: 'condition', condition: negated(subject, condition) };
}

/** Whether "no" tells which of something are wanted, as in "paths with no errors". It then excludes nothing. */
function describesField(terms: Term[], marker: Term | undefined, { subject }: Site): boolean {
  const isNone = senseOf(marker, 'none') !== undefined || senseOf(marker, 'noneAfter') !== undefined;
  return (
    isNone &&
    subject.kind === 'dataset' &&
    terms.some((term) => senseOf(term, 'field')) &&
    !terms.some((term) => senseOf(term, 'top'))
  );
}

const isSameTest = (a: Condition, b: Condition): boolean => a.field === b.field && a.op === b.op && !a.not && !b.not;

export const NEGATION_RULES: Rule[] = [
  rule(['condition', 'comma?', 'and|or?', 'condition'], ([first, comma, join, second]) => {
    const values = [...new Set([...first.condition.values, ...second.condition.values])];
    const canJoin =
      isSameTest(first.condition, second.condition) && ['is', 'endsWith', 'startsWith'].includes(first.condition.op);
    return canJoin && (comma ?? join) && { ...first, condition: { ...first.condition, values } };
  }),
  // "Bots vs humans" is one condition and its opposite, so the share of one tells both.
  rule(['condition', 'versus|and', 'condition', 'breakdown|share?'], ([first, , second], { subject }) => {
    return (
      subject.kind === 'dataset' &&
      isDeepStrictEqual(negated(subject, first.condition), second.condition) &&
      parts({ share: [first.condition] })
    );
  }),
  // "Cached vs uncached" are values of one field, whatever words stand for them.
  rule(['condition', 'versus', 'condition'], ([first, , second]) => {
    const values = [...new Set([...first.condition.values, ...second.condition.values])];
    return (
      isSameTest(first.condition, second.condition) &&
      first.condition.op === 'is' && { ...first, joined: 'versus', condition: { ...first.condition, values } }
    );
  }),
  // "검색 봇별" (by search bot) narrows to those bots and tells them apart.
  rule(['condition', 'byAfter'], ([narrowed], { subject, matched }) => {
    const { ranks } = subject.fields[narrowed.condition.field] ?? {};
    return ranks !== undefined && !senseOf(matched[1], 'filler') && [narrowed, parts({ by: [ranks] })];
  }),
  // After an answer about Japan, "vs Korea" sets the two side by side.
  rule(['versus', 'condition'], ([, added], { previous, before }) => {
    const earlier = previous?.where?.find((other) => isSameTest(other, added.condition));
    return (
      earlier &&
      before.length === 0 && {
        ...added,
        joined: 'versus',
        condition: { ...earlier, values: [...earlier.values, ...added.condition.values] },
      }
    );
  }),
  rule(['none', 'condition|subject'], ([, lacked], site) => hasNo(lacked, site.before, site)),
  rule(['none', 'measure|phrase'], ([, lacked], site) => hasNo(lacked, site.before, site)),
  rule(['condition|subject', 'noneAfter'], ([lacked], site) => hasNo(lacked, [...site.before, ...site.after], site)),
  rule(['measure|phrase', 'noneAfter'], ([lacked], site) => hasNo(lacked, [...site.before, ...site.after], site)),

  // What follows "and" may or may not be excluded too, so the rules leave such a message alone.
  rule(['not', 'subject?', 'condition'], ([, , excluded], site) => {
    const goesOn =
      ['and', 'or'].some((kind) => site.after[0]?.senses.some((sense) => sense.kind === kind)) &&
      senseOf(site.after[1], 'condition');
    return !goesOn && !describesField(site.before, site.matched[0], site) && opposite(excluded, site);
  }),
  rule(['condition', 'subject?', 'notAfter'], ([excluded, named], site) => {
    const isListed =
      site.before.at(-1)?.senses.some(({ kind }) => kind === 'and' || kind === 'or') &&
      senseOf(site.before.at(-2), 'condition');
    return !isListed && [opposite(excluded, site), ...(named ? [named] : [])];
  }),
  // In "4xx errors", the status says which errors are meant.
  rule(['condition'], ([general], { before, after }) => {
    const isNarrowed = [...before, ...after].some((term) => {
      const other = senseOf(term, 'condition');
      return other && !other.namesSubject && isSameTest(other.condition, general.condition);
    });
    return general.namesSubject === true && isNarrowed && { kind: 'subject' };
  }),
  rule(
    ['drop', 'condition'],
    ([, excluded], site) =>
      site.subject.kind === 'dataset' &&
      site.previous?.by?.includes(excluded.condition.field) &&
      opposite(excluded, site),
  ),
  // "By user agent, not IP" turns down the last grouping.
  rule(
    ['not', 'field'],
    ([, { name }], { previous, before }) =>
      before.length > 0 && previous?.by?.includes(name) && { kind: 'removal', names: [name] },
  ),
  rule(
    ['field', 'notAfter'],
    ([{ name }], { previous, after }) =>
      (senseOf(after[0], 'field') ?? senseOf(after[0], 'parts')?.parts.by) &&
      previous?.by?.includes(name) && { kind: 'removal', names: [name] },
  ),
  // "In bytes, not requests": what is turned down adds nothing, once something else has taken its place.
  rule(
    ['not', 'measure'],
    ([, { name }], { before, after }) =>
      [...before, ...after].some((term) => senseOf(term, 'measure') ?? senseOf(term, 'unit')) && {
        kind: 'removal',
        names: [name],
      },
  ),
  rule(
    ['measure', 'notAfter'],
    ([{ name }], { after }) => after.some((term) => senseOf(term, 'measure')) && { kind: 'removal', names: [name] },
  ),
];
