// Finds what a message says that a form does not. A word can have several senses, and one of them must be in the form.
import type { Condition, Form, Operator } from '#libs/messages';
import { isOptional, senseOf, type Parts, type Sense, type SenseOf } from '../../forms/grammar/sense.ts';
import { usualFigure } from '../../forms/subjects/traits.ts';
import { negatedThreshold } from '../../forms/rules/values.ts';
import type { Question } from '../message/question.ts';
import { namesField, says, sensesOf, type Mention, type Polarity, type Said } from '../message/mentions.ts';
import { holdsPeriod } from './periods.ts';
import { asksForNone, conditionsOf, filtersOf, holdsNumber, isNegative, namesIn, placesOf, spells } from './uses.ts';

interface Check {
  form: Form;
  said: Said;
  question: Question;
  polarity: Polarity;
  bound?: Operator;
}

export function findLeftOut(form: Form, said: Said, question: Question): string | undefined {
  const missing = said.mentions.find((mention) => !isAccountedFor(mention, { ...mention, form, said, question }));
  const hasNegation = asksForNone(form) || conditionsOf(form).some(isNegative);
  const stray = hasNegation ? undefined : said.strayNegations.find((marker) => !isOptional(marker));
  const dropped = missing ?? stray;
  const typed = dropped && (senseOf(dropped, 'literal')?.values[0] ?? dropped.typed);
  return dropped?.polarity === 'negated' ? `not ${typed}` : typed;
}

function isAccountedFor(mention: Mention, check: Check): boolean {
  // A term with no sense is an unknown syllable, which the model answers for, or a word that the subject cannot answer.
  if (mention.senses.length === 0) return check.said.unknown.includes(mention.typed);
  // "Drop the country filter" names a part in order to lose it.
  if (says(check.said, 'drop', 'dropAfter') && check.question.lastForm && wasInLastForm(mention, check)) return true;
  const parts = mention.senses.filter(({ kind }) => kind !== 'filler');
  if (isOptional(mention)) return true;
  const verdicts = parts.flatMap((sense) => holds(sense, check) ?? []);
  return verdicts.length === 0 || verdicts.includes(true);
}

function wasInLastForm(mention: Mention, check: Check): boolean {
  const { lastForm } = check.question;
  return mention.senses.some((sense) => lastForm && holds(sense, { ...check, form: lastForm, polarity: 'either' }));
}

/** Returns whether the form holds this sense, or undefined for a sense that asks nothing of a form. */
function holds(sense: Sense, check: Check): boolean | undefined {
  const { form, said, question, polarity } = check;
  const { subject } = said;
  const isGrouped = form.by !== undefined || form.grain !== undefined;
  if (sense.kind === 'literal') return sense.values.every((value) => holdsLiteral(value, sense.shape, check));
  if (sense.kind === 'value') return holdsCondition({ field: sense.field, op: 'is', values: sense.values }, check);
  if (sense.kind === 'subject' || sense.kind === 'phrase') return holdsShorthand(sense, check);
  if (sense.kind === 'field') return holdsField(sense.name, check);
  if (sense.kind === 'test' || sense.kind === 'testAfter') return holdsTest(sense.op, check);
  if (sense.kind === 'number') return holdsQuantity(sense, check);
  if (sense.kind === 'time') {
    const isHeld = holdsPeriod(form, sense.phrase, said, question);
    if (polarity !== 'negated') return isHeld;
    // "Today, not yesterday" corrects the period.
    return isHeld ? filtersOf(form).some(({ op, not }) => op === 'within' && not) : sensesOf(said, 'time').length > 1;
  }
  if (sense.kind === 'measure') {
    const isHeld = namesIn(form).includes(sense.name);
    // "Bytes, not requests" turns a measure down. In "the error rate of requests", the usual one is only a noun.
    if (polarity === 'negated') return asksForNone(form) || (!isHeld && form.show !== undefined);
    return isHeld || (sense.name === usualFigure(subject) && (!form.show || sensesOf(said, 'measure').length > 1));
  }
  if (sense.kind === 'rank') {
    const direction = form.order?.direction ?? (isGrouped ? 'desc' : undefined);
    return sense.of === 'badness' || sense.of === 'time' ? undefined : direction === sense.direction;
  }
  if (sense.kind === 'share')
    return isGrouped || form.share !== undefined || measuresOf(check).some(({ unit }) => unit === 'percent');
  if (['versus', 'versusAfter', 'compare'].includes(sense.kind))
    return isGrouped || [form.compare, form.share, form.show?.[1], placesOf(form)[1]].some(Boolean);
  if (sense.kind === 'everywhere') return placesOf(form).length === 0;
  if (sense.kind === 'by' || sense.kind === 'byAfter') return isGrouped || subject.kind === 'resource';
  return undefined;
}

function measuresOf({ form: { show = [] }, said: { subject } }: Check): { unit: string; splits?: string }[] {
  return subject.kind === 'dataset' ? show.flatMap((name) => subject.measures[name] ?? []) : [];
}

/** Whether the conditions that hold a term point the way that the message does. */
function agrees(isExcluded: boolean[], { form, polarity }: Check): boolean {
  if (polarity === 'either' || (polarity === 'negated' && asksForNone(form))) return isExcluded.length > 0;
  return isExcluded.includes(polarity === 'negated');
}

function holdsLiteral(literal: string, shape: SenseOf<'literal'>['shape'], check: Check): boolean {
  const { form, said, polarity, bound } = check;
  const { fields, key, text } = said.subject;
  const kind = shape === 'file' ? 'path' : shape;
  const owners = Object.keys(fields).filter((name) => fields[name]?.literals?.includes(kind));
  const suits = (field: string): boolean =>
    owners.length === 0 ||
    kind === 'name' ||
    [...owners, key, text].includes(field) ||
    namesField(said, field) ||
    (kind === 'host' && field === said.subject.scope);
  const holding = filtersOf(form).filter(
    ({ field, values }) => suits(field) && values.some((value) => spells(value, literal, shape)),
  );
  const isPlace = placesOf(form).some((place) => isPlaceOf(place, literal, shape));
  const isExcluded = [...holding.map(({ not = false }) => not), ...(isPlace ? [false] : [])];
  if (isExcluded.length > 0) return agrees(isExcluded, check);
  // "A 말고 B" (not A but B) needs no condition on A, and "400 and above" none on 400.
  const siblings = sensesOf(said, 'literal').filter((other) => other.shape === shape);
  if (polarity === 'negated')
    return shape === 'host' && siblings.length > 1 && !placesOf(form).some((place) => literal.endsWith(place));
  if (shape !== 'status' || !/^\d(?:00|xx)$/.test(literal) || (bound !== 'atLeast' && bound !== 'under')) return false;
  const edge = `${Number(literal.charAt(0)) - Number(bound === 'under')}xx`;
  return filtersOf(form).some(({ field, values, not }) => owners.includes(field) && !not && values.includes(edge));
}

function isPlaceOf(place: string, literal: string, shape: SenseOf<'literal'>['shape']): boolean {
  return shape === 'extension' ? place.endsWith(literal) : place === literal;
}

function holdsCondition(wanted: Condition, check: Check): boolean {
  const { form, said, polarity } = check;
  const { field, op, values, not = false } = wanted;
  const own = conditionsOf(form).filter((each) => each.field === field);
  const holding = own.filter((each) => each.op === op && values.every((value) => each.values.includes(value)));
  if (holding.length > 0)
    return agrees(
      holding.map((each) => (each.not ?? false) !== not),
      check,
    );
  // What is not wanted may be left to the other values: "not proxied" is "off".
  if (polarity !== 'wanted' && own.some((each) => !each.not && !each.values.some((value) => values.includes(value))))
    return true;
  if (polarity === 'negated') return false;
  // A rate of the field tells the same, and so does a row for each of several values, or the value of one thing.
  const isOneOfSeveral = sensesOf(said, 'value').filter((other) => other.field === field).length > 1;
  return (
    measuresOf(check).some(({ splits }) => splits === field) ||
    (isOneOfSeveral && own.length === 0 && form.by?.includes(field) === true) ||
    isShownInstead(field, check)
  );
}

/** "Is DNSSEC off for example.com?" and "are all tunnels up?" are best answered with the values. */
function isShownInstead(field: string, { form, said: { subject, hints } }: Check): boolean {
  const isOfAll = hints.has('all') && !hints.has('which') && !hints.has('look');
  const isAboutFew = isOfAll || placesOf(form).length > 0 || filtersOf(form).some((each) => each.field === subject.key);
  return subject.kind === 'resource' && isAboutFew && form.show?.includes(field) === true;
}

function holdsShorthand({ kind, means }: { kind: string; means?: Parts }, check: Check): boolean {
  const { form, said, polarity } = check;
  if (!means) return polarity !== 'negated' || asksForNone(form);
  const { show = [], by = [], grain, order } = means;
  // In "4xx errors", the status says which errors are meant.
  const isNarrowed = ({ field }: Condition): boolean =>
    kind === 'subject' &&
    polarity !== 'negated' &&
    filtersOf(form).some((each) => each.field === field) &&
    (sensesOf(said, 'value').some((other) => other.field === field) ||
      sensesOf(said, 'literal').some(
        ({ shape }) => shape !== 'file' && said.subject.fields[field]?.literals?.includes(shape),
      ));
  return (
    filtersOf(means).every((condition) => holdsCondition(condition, check) || isNarrowed(condition)) &&
    [...show, ...by].every((name) => namesIn(form).includes(name)) &&
    (!grain || form.grain === grain) &&
    (!order || (form.order?.direction ?? 'desc') === order.direction)
  );
}

function holdsField(name: string, check: Check): boolean {
  const { form, said, polarity } = check;
  const { subject } = said;
  const own = filtersOf(form).filter(({ field }) => field === name);
  if (polarity === 'negated')
    return agrees(own.map(isNegative), check) || isShownInstead(name, check) || isTurnedDown(name, check);
  const switches = own.filter(({ op }) => op === 'set' || subject.fields[name]?.type === 'flag');
  if (switches.length > 0 && said.strayNegations.length === 0) return agrees(switches.map(isNegative), check);
  if (namesIn(form).includes(name)) return true;
  // A list always shows which thing each row is, and where and when it is.
  if (subject.kind === 'resource') return [subject.key, subject.scope, subject.time].includes(name);
  const isPlace = name === subject.scope || subject.fields[name]?.literals?.includes('host') === true;
  return isPlace && form.scope !== undefined;
}

/** "By path, not by country". */
function isTurnedDown(name: string, { form, said }: Check): boolean {
  return said.subject.kind === 'dataset' && form.by !== undefined && !namesIn(form).includes(name);
}

/** "Not over 100" may be written as it is said, or as "at most 100". */
function holdsQuantity(number: SenseOf<'number'>, check: Check): boolean {
  const { form, said, polarity, bound } = check;
  const holding = conditionsOf(form).filter((each) => holdsNumber(each, number, said.subject));
  if (!bound)
    return (
      number.values[0] === form.top ||
      agrees(
        holding.map(({ not = false }) => not),
        check,
      )
    );
  const testOf = (op: Operator, isTurned = false): Operator =>
    isTurned ? negatedThreshold({ field: '', op, values: [] }).op : op;
  return holding.some(({ op, not }) => testOf(op, not) === testOf(bound, polarity === 'negated'));
}

/** A comparison is checked with its number. "Containing" is how many fields are matched anyway. */
function holdsTest(op: Operator, { form, said }: Check): boolean | undefined {
  const isOfText = (op === 'startsWith' || op === 'endsWith') && !says(said, 'number');
  return isOfText ? filtersOf(form).some((each) => each.op === op) : undefined;
}
