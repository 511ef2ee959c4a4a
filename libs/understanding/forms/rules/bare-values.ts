// Reads the values, shorthands and question words that stand alone. A word that also names the subject or a measure
// keeps that sense.
import { MAX_TOP } from '#libs/messages';
import { canBe, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { hasSeveralPlaces } from '../subjects/hosts.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { asCondition, conditionOn, stateCondition, unnamedCondition } from './values.ts';

export const BARE_VALUE_RULES: Rule[] = [
  // "Disabled rules" means the field that switches the thing itself. In a follow-up, "off" means the one column shown.
  rule(['state'], ([{ isOn }], { subject, matched: [term], previous, after: [next] }) => {
    const shown = previous.show?.length === 1 ? previous.show[0] : undefined;
    const name = 'enabled' in subject.fields ? 'enabled' : shown;
    // Before another preposition, "on" is none itself: "are the rules on for example.com?".
    const isState = term?.senses.length === 1 || (name === 'enabled' && next?.leads.includes('place') === true);
    return isState && name !== undefined && asCondition(stateCondition(subject, name, isOn));
  }),
  // A shorthand for one condition, such as "uncached", becomes that condition, so that "not" can turn it round.
  rule(['subject|phrase'], ([{ kind, means = {} }], { matched: [term] }) => {
    const [condition, ...others] = means.where ?? [];
    const isAlone = others.length === 0 && Object.keys(means).length === 1 && !canBe(term, 'measure');
    return isAlone && condition && { kind: 'condition', condition, namesSubject: kind === 'subject' };
  }),
  rule(['when'], (_, site) => when(site)),
  // "Where does it point?" asks for the field that the verb belongs to.
  rule(['verb'], ([{ name }], { subject, matched: [term], terms }) => {
    const isOnlyVerb = subject.kind === 'resource' && term?.senses.length === 1;
    return (isOnlyVerb || terms.some((other) => canBe(other, 'where'))) && { kind: 'field', name, isAskedFor: true };
  }),
  rule(['where'], (_, site) => where(site)),
  // With no place after it, "on" gives a value: "HTTP/3 on, please". Only a question strands it: "what plan is it on?".
  rule(['state'], (_, { matched: [term], after: [next], hints }) => {
    const hasPlace = next !== undefined && !canBe(next, 'comma', 'break') && !next.leads.includes('place');
    return canBe(term, 'filler') && !hasPlace && !hints.has('which') && { kind: 'unanswered' };
  }),
  // After an answer by ASN, a bare "64510" is one of those, but "20" may be how many to show.
  rule(['number'], ([number], { subject, previous, matched: [term] }) => {
    const isSmall = number.values.every((value) => Number.isInteger(value) && value <= MAX_TOP);
    if (number.isCount || (isSmall && !term?.typed.includes('.'))) return undefined;
    return asCondition(previous.by?.map((name) => conditionOn(subject, name, number)).find(Boolean));
  }),
  // "Japan" is a country.
  rule(
    ['value'],
    ([value], site) => isPlainValue(value, site) && asCondition(conditionOn(site.subject, value.field, value), value),
  ),
  // "/login" is a path. "Rate-limit" looks like a name, but is a known word.
  rule(['literal'], ([literal], { subject, matched: [term] }) => {
    const isWord = literal.shape === 'name' && term?.senses.some(({ kind }) => kind !== 'literal');
    return !isWord && asCondition(unnamedCondition(subject, literal), literal);
  }),
];

/** "When did traffic peak?" asks for an interval. In "when does it expire?", the verb has already named the date. */
function when({ subject, terms, matched: [term] }: Site): Sense | [] | false {
  if (subject.kind === 'dataset')
    return terms.some((other) => senseOf(other, 'subject')?.means?.grain)
      ? []
      : terms.some((other) => canBe(other, 'rank')) && { kind: 'timeUnit', grain: 'auto' };
  const isDate = (other: Term): boolean => {
    const name = (senseOf(other, 'field') ?? senseOf(other, 'verb'))?.name ?? senseOf(other, 'parts')?.parts.order?.by;
    return subject.fields[name ?? '']?.type === 'time';
  };
  return !canBe(term, 'field') && terms.some(isDate) && [];
}

/** "Where" adds nothing once a field says what is asked for. Korean also uses 어디 (where) for "which". */
function where(site: Site): Sense | [] | false {
  const { subject, terms, matched, before, after } = site;
  // "Zones where DNSSEC is off".
  if (senseOf(before.at(-1), 'subject')?.isPlural && canBe(after[0], 'condition')) return [];
  if (subject.key && asksWhatClientRequested(site)) return { kind: 'field', name: subject.key };
  const meansWhich = subject.kind === 'dataset' || matched[0]?.language === 'ko';
  const saysWhat = (term: Term): boolean =>
    senseOf(term, 'field')?.isAskedFor === true ||
    (subject.kind === 'resource' && senseOf(term, 'phrase')?.means.show !== undefined) ||
    (meansWhich && (canBe(term, 'field') || senseOf(term, 'parts')?.parts.by !== undefined));
  // "A랑 B 중에 어디가" (which of A and B).
  const offersChoice = terms.some((term) => hasSeveralPlaces(senseOf(term, 'parts')?.parts ?? {}));
  return ((meansWhich && (subject.scope === 'self' || offersChoice)) || terms.some(saysWhat)) && [];
}

/** "203.0.113.7 어디 찔렀어" (where did it poke?). With 어디서 (from where), the question is a different one. */
function asksWhatClientRequested({ subject, terms, matched: [term] }: Site): boolean {
  if (subject.kind !== 'dataset' || !subject.implied || !/^어디(?!서)/.test(term?.typed ?? '')) return false;
  const isAddress = (other: Term): boolean =>
    subject.fields[senseOf(other, 'condition')?.condition.field ?? '']?.literals?.includes('ip') ??
    senseOf(other, 'literal')?.shape === 'ip';
  return terms.some(isAddress) && !terms.some((other) => canBe(other, 'field'));
}

/** A word that is a value of two fields belongs to the one that is mentioned, here or in the last question. */
function isPlainValue(value: SenseOf<'value'>, site: Site): boolean {
  const { field } = value;
  const {
    subject,
    matched: [term],
    previous,
    terms,
  } = site;
  if (!term || canBe(term, 'subject', 'phrase', 'field')) return false;
  const { where: conditions = [], show = [], by = [] } = previous;
  const named = terms.flatMap((other) => (other.typed === term.typed ? [] : (senseOf(other, 'field')?.name ?? [])));
  const said = [...named, ...conditions.map((condition) => condition.field), ...show, ...by];
  const finer = Object.keys(subject.fields).filter((name) => said.includes(subject.fields[name]?.refines ?? ''));
  const mentioned = [...said, ...(named.length > 0 ? [] : finer)];
  const hasRival = term.senses.some((sense) => sense.kind === 'value' && mentioned.includes(sense.field));
  return mentioned.includes(field) || (!hasRival && (!subject.fields[field]?.valuesNeedName || isShared(value, site)));
}

/** "The share of requests that were blocked" is a rate that the subject has, so the value needs no field's name. */
function isShared({ field, values }: SenseOf<'value'>, { subject, terms, after }: Site): boolean {
  const rates = subject.kind === 'dataset' ? Object.values(subject.measures) : [];
  const hasRate = rates.some(({ rateOf }) => rateOf?.field === field && rateOf.values.join() === values.join());
  return hasRate && terms.some((term) => canBe(term, 'share')) && !after.some((term) => canBe(term, 'value', 'field'));
}
