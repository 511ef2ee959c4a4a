// Reads the values, shorthands and question words that stand alone. A word that also names the subject or a measure
// keeps that sense.
import { MAX_TOP } from '#libs/messages';
import { senseOf, type Term } from '../grammar/sense.ts';
import { made, unnamed } from './conditions.ts';
import { rule, type Rule } from './rewrite.ts';
import { conditionOn, stateCondition } from './values.ts';

export const BARE_VALUE_RULES: Rule[] = [
  // "Disabled rules" names no field, and means the one that switches the thing itself.
  rule(['state'], ([{ isOn }], { subject, matched: [term], previous }) => {
    const name = 'enabled' in subject.fields ? 'enabled' : previous?.show?.length === 1 ? previous.show[0] : undefined;
    return term?.senses.length === 1 && name !== undefined && made(stateCondition(subject, name, isOn));
  }),
  rule(['subject|phrase'], ([{ kind, means = {} }], { matched }) => {
    const { where: [condition, ...others] = [], ...rest } = means;
    if (!condition || others.length > 0 || Object.keys(rest).length > 0 || senseOf(matched[0], 'measure'))
      return undefined;
    return { kind: 'condition', condition, namesSubject: kind === 'subject' };
  }),
  // "Where does it point?" asks for the field that the verb belongs to, and "어디" (where) for the field beside it.
  rule(['when'], (_, { subject, terms, matched: [term] }) => {
    const isDate = (other: Term): boolean => {
      const name =
        (senseOf(other, 'field') ?? senseOf(other, 'verb'))?.name ?? senseOf(other, 'parts')?.parts.order?.by;
      return subject.fields[name ?? '']?.type === 'time';
    };
    // "When did traffic peak?"
    if (subject.kind === 'dataset')
      return terms.some((other) => senseOf(other, 'rank')) && { kind: 'timeUnit', grain: 'auto' };
    return !senseOf(term, 'field') && terms.some(isDate) && [];
  }),
  rule(['verb'], ([{ name }], { subject, matched: [term], terms }) => {
    const asksWhere = terms.some((other) => senseOf(other, 'where'));
    return (
      (asksWhere || (subject.kind === 'resource' && term?.senses.length === 1)) && {
        kind: 'field',
        name,
        isAskedFor: true,
      }
    );
  }),
  rule(['where'], (_, { subject, terms, matched: [term] }) => {
    const takesAny = subject.kind === 'dataset' || /^[가-힣]/.test(term?.typed ?? '');
    // "203.0.113.7 어디 찔렀어" (where did it poke?) asks what it requested.
    const isOfClient =
      subject.kind === 'dataset' &&
      subject.implied &&
      terms.some(
        (other) =>
          subject.fields[senseOf(other, 'condition')?.condition.field ?? '']?.literals?.includes('ip') ??
          senseOf(other, 'literal')?.shape === 'ip',
      );
    if (
      isOfClient &&
      subject.key &&
      /^어디(?!서)/.test(term?.typed ?? '') &&
      !terms.some((other) => senseOf(other, 'field'))
    )
      return { kind: 'field', name: subject.key };
    // Among zones, "어디" (where) asks which of them.
    if (takesAny && subject.scope === 'self') return [];
    return (
      terms.some(
        (other) =>
          senseOf(other, 'field')?.isAskedFor ??
          (takesAny && (senseOf(other, 'field') ?? senseOf(other, 'parts')?.parts.by)),
      ) && []
    );
  }),
  // With no place after it, "on" is no preposition: "HTTP/3 on, please". Only a question strands one: "what plan is it on?".
  rule(['state'], (_, { matched: [term], after: [next], hints }) => {
    const hasPlace =
      next !== undefined && !senseOf(next, 'comma') && !senseOf(next, 'break') && !next.leads.includes('place');
    return senseOf(term, 'filler') && !hasPlace && !hints.has('which') && { kind: 'unanswered' };
  }),
  // After an answer by ASN, a bare "64510" is one of those.
  rule(['number'], ([number], { subject, previous, matched: [term] }) => {
    const mayBeLimit =
      number.isCount === true ||
      (number.values.every((value) => Number.isInteger(value) && value <= MAX_TOP) && !term?.typed.includes('.'));
    return (
      !mayBeLimit &&
      made((previous?.by ?? []).map((name) => conditionOn(subject, name, number, undefined)).find(Boolean))
    );
  }),
  rule(['value'], ([value], { subject, matched: [term], previous, terms }) => {
    const isMentioned = (name: string): boolean =>
      terms.some((other) => other !== term && senseOf(other, 'field')?.name === name && other.typed !== term?.typed) ||
      [
        ...(previous?.where ?? []).map(({ field }) => field),
        ...(previous?.show ?? []),
        ...(previous?.by ?? []),
      ].includes(name);
    const rivals =
      term?.senses.filter(
        (sense) => sense.kind === 'value' && sense.field !== value.field && isMentioned(sense.field),
      ) ?? [];
    if (!isMentioned(value.field) && (subject.fields[value.field]?.valuesNeedName || rivals.length > 0))
      return undefined;
    if (term?.senses.some(({ kind }) => kind === 'subject' || kind === 'phrase' || kind === 'field')) return undefined;
    return made(conditionOn(subject, value.field, value, undefined), value);
  }),
  rule(['literal'], ([literal], { subject, matched: [term] }) => {
    const isWord = literal.shape === 'name' && term?.senses.some(({ kind }) => kind !== 'literal');
    return !isWord && made(unnamed(subject, literal, undefined), literal);
  }),
];
