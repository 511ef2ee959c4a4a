// Finds what a form holds that neither the message nor the conversation gave it.
import type { Condition, Form } from '#libs/messages';
import { senseOf } from '../../forms/grammar/sense.ts';
import { isZoneName } from '../../forms/subjects/hosts.ts';
import type { Question } from '../message/question.ts';
import { is, namesField, says, sensesOf, shorthandsOf, type Said } from '../message/mentions.ts';
import { inventedPeriod } from './periods.ts';
import {
  asksForNone,
  conditionsOf,
  filtersOf,
  isNegative,
  isNumber,
  joinedAddresses,
  placesOf,
  spells,
} from './uses.ts';

export function findInvented(form: Form, said: Said, question: Question): string | undefined {
  const given = [...shorthandsOf(said), ...(question.lastForm ? [question.lastForm] : [])];
  const inherited = given.flatMap(conditionsOf);
  const unexplained = (condition: Condition): (string | number)[] =>
    condition.values.filter(
      (value) =>
        !inherited.some(({ values }) => values.includes(value)) && !isInMessage(value, condition, form, said, question),
    );
  const conditions = conditionsOf(form).filter(({ op }) => op !== 'within');
  const literal = conditions.flatMap((each) => unexplained(each).filter((value) => !isNamed(value, each, said)))[0];

  // A model is there to tell that "phones" means mobile. Each such reading needs a word that the rules do not know.
  const guessed = conditions.filter(
    (condition) =>
      (condition.op === 'set' || unexplained(condition).length > 0) &&
      !inherited.some(({ field }) => field === condition.field) &&
      !namesField(said, condition.field),
  );
  const guess = guessed[said.unknown.length + said.strayNegations.length];

  const mayNegate = said.unknown.length > 0 || says(said, 'not', 'notAfter', 'none', 'noneAfter', 'state', 'value');
  const isNewlyNegative =
    (asksForNone(form) && !given.some(asksForNone) && !says(said, 'number')) ||
    filtersOf(form).some((each) => isNegative(each) && !inherited.some(({ field }) => field === each.field));
  const tops = [...given.map(({ top }) => top), 1, ...sensesOf(said, 'number').flatMap(({ values }) => values)];

  return [
    placesOf(form).find((place) => !isKnownPlace(place, form, said, question)),
    literal,
    guess && `a condition on ${guess.field}`,
    isNewlyNegative && !mayNegate ? 'a negation' : undefined,
    tops.includes(form.top ?? 1) ? undefined : `top ${form.top}`,
    inventedPeriod(form, said, question),
  ]
    .find((fault) => fault !== undefined)
    ?.toString();
}

function isNamed(value: string | number, { field }: Condition, { subject }: Said): boolean {
  const { type, values = {} } = subject.fields[field] ?? {};
  // A literal keeps its place even if it has a name too: 403 is not "the status that the model had in mind".
  return type === 'flag' || (Object.hasOwn(values, value) && !/^\d/.test(String(value)));
}

function isInMessage(
  value: string | number,
  condition: Condition,
  form: Form,
  said: Said,
  question: Question,
): boolean {
  const { field } = condition;
  const { subject } = said;
  // "Has any" and "has none" are said without a number.
  if (form.having?.includes(condition) && (value === 0 || value === 1)) return true;
  if (sensesOf(said, 'number').some((number) => isNumber(value, field, number, subject))) return true;
  if (sensesOf(said, 'value').some(({ values }) => values.includes(String(value)))) return true;
  if (sensesOf(said, 'literal').some(({ shape, values }) => values.some((each) => spells(value, each, shape))))
    return true;
  if (joinedAddresses(field, said).some(({ whole }) => whole === value)) return true;
  // "Zones deleted" has the kind `zone`, though the word is declared as a field.
  if (isNamed(value, condition, said)) return namesField(said, String(value));
  if (typeof value === 'number') return false;
  return isStatusRange(value, said) || isTyped(value, said.text) || isShortHost(value, said, question);
}

/** "400 and above" is 4xx and 5xx. */
function isStatusRange(value: string, said: Said): boolean {
  const hasBound = sensesOf(said, 'literal').some(({ shape }) => shape === 'status');
  return /^[1-5]xx$/.test(value) && hasBound && says(said, 'test', 'testAfter');
}

/** Whether the text has the value as whole words. A Korean particle may follow it. */
function isTyped(value: string, text: string): boolean {
  const escaped = value.replaceAll(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  return /\p{L}/u.test(value) && new RegExp(String.raw`(?<![\w-])${escaped}(?![\w-])`, 'iu').test(text);
}

function hostsOf(said: Said): string[] {
  return sensesOf(said, 'literal').flatMap(({ shape, values }) => (shape === 'host' ? values : []));
}

function isKnownPlace(place: string, form: Form, said: Said, question: Question): boolean {
  const known = [...hostsOf(said).map((host) => host.replace(/^\*\./, '')), ...question.places];
  if ([...known, ...placesOf(question.lastForm)].includes(place) || isShortHost(place, said, question)) return true;
  // The zone of a host is wider than the host, unless a condition narrows it again.
  const narrowed = filtersOf(form).flatMap(({ values }) => values.map(String));
  return isZoneName(place) && hostsOf(said).some((host) => host.endsWith(`.${place}`) && narrowed.includes(host));
}

/** With example.com under discussion, "api" is api.example.com and ".net" is example.net. */
function isShortHost(host: string, said: Said, { places, lastForm }: Question): boolean {
  const words = said.mentions
    .filter((mention) => is(mention, 'unknown', 'literal'))
    .map((mention) => (senseOf(mention, 'literal')?.values[0] ?? mention.typed).toLowerCase().replace(/^\./, ''));
  const zones = [...hostsOf(said), ...places, ...placesOf(lastForm)].flatMap((place) =>
    place
      .split('.')
      .map((_, at, labels) => labels.slice(at).join('.'))
      .filter(isZoneName)
      .slice(0, 1),
  );
  return zones.some((zone) =>
    words.some((word) => [`${word}.${zone}`, zone.replace(/\..*/, () => `.${word}`)].includes(host)),
  );
}
