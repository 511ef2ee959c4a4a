// Finds what a message says that a form does not. A word can have several senses, and one of them must be in the form.
import type { Form, Operator } from '#libs/messages';
import { isOptional, senseOf, type Sense } from '../../../forms/grammar/sense.ts';
import { usualFigure } from '../../../forms/subjects/traits.ts';
import { is, namesField, says, sensesOf, type Mention, type Said } from '../../message/mentions.ts';
import type { Question } from '../../message/question.ts';
import { holdsPeriod } from '../periods.ts';
import { asksForNone, conditionsOf, filtersOf, isNegative, namesIn, placesOf } from '../uses.ts';
import { measuresOf, type Check } from './check.ts';
import { holdsCondition, holdsField, holdsShorthand } from './declared.ts';
import { holdsLiteral, holdsQuantity } from './literals.ts';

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
  // 전체 is "all", and the "off" of "HSTS off" is a state. Each is a value only beside the name of its field.
  const isSwitch =
    is(mention, 'state') && check.said.mentions.some((each) => is(each, 'field') && each.polarity === 'negated');
  const isValueMeant = parts.some((sense) => sense.kind === 'value' && namesField(check.said, sense.field));
  if ((is(mention, 'all') || isSwitch) && !isValueMeant) return true;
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

/** A comparison is checked with its number. "Containing" is how many fields are matched anyway. */
function holdsTest(op: Operator, { form, said }: Check): boolean | undefined {
  const isOfText = (op === 'startsWith' || op === 'endsWith') && !says(said, 'number');
  return isOfText ? filtersOf(form).some((each) => each.op === op) : undefined;
}
