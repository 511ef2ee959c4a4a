// Whether a form holds a word that its subject declares: a value, a shorthand or a field.
import { label } from '#libs/forms';
import type { Condition } from '#libs/messages';
import type { Parts } from '../../../forms/grammar/sense.ts';
import { isFreeText } from '../../../forms/subjects/traits.ts';
import { sensesOf } from '../../message/mentions.ts';
import { conditionsOf, filtersOf, asksForNone, isNegative, namesIn, placesOf } from '../uses.ts';
import { agrees, measuresOf, type Check } from './check.ts';

export function holdsCondition(wanted: Condition, check: Check): boolean {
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

export function holdsShorthand({ kind, means }: { kind: string; means?: Parts }, check: Check): boolean {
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

export function holdsField(name: string, check: Check): boolean {
  const { form, said, polarity } = check;
  const { subject } = said;
  const own = filtersOf(form).filter(({ field }) => field === name);
  if (polarity === 'negated')
    return agrees(own.map(isNegative), check) || isShownInstead(name, check) || isTurnedDown(name, check);
  const switches = own.filter(({ op }) => op === 'set' || subject.fields[name]?.type === 'flag');
  if (switches.length > 0 && said.strayNegations.length === 0) return agrees(switches.map(isNegative), check);
  if (namesIn(form).includes(name) || isNounOfShown(name, check)) return true;
  // A list always shows which thing each row is, and where and when it is.
  if (subject.kind === 'resource') return [subject.key, subject.scope, subject.time].includes(name);
  const isPlace = name === subject.scope || subject.fields[name]?.literals?.includes('host') === true;
  return isPlace && form.scope !== undefined;
}

/** In "the weight of each origin", the origins come with "origin weights". */
function isNounOfShown(name: string, { form: { show = [] }, said: { subject } }: Check): boolean {
  const wordsOf = (field: string): string[] =>
    subject.fields[field] ? label(subject.fields[field], 'en').toLowerCase().replaceAll(/s\b/g, '').split(' ') : [];
  return (
    isFreeText(subject.fields[name]) &&
    show.some((shown) => wordsOf(name).every((word) => wordsOf(shown).includes(word)))
  );
}

/** "By path, not by country". */
function isTurnedDown(name: string, { form, said }: Check): boolean {
  return said.subject.kind === 'dataset' && form.by !== undefined && !namesIn(form).includes(name);
}
