// Ties values to fields. English puts the test before the value ("TTL over 300"), and Korean after it ("TTL 300 이상").
import type { Condition, Operator } from '#libs/messages';
import { hintsOf, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import {
  conditionOn,
  fieldFor,
  isComparison,
  negated,
  presenceCondition,
  stateCondition,
  type Operand,
} from './values.ts';

type Made = Sense[] | undefined;

export function made(condition: Condition | undefined | false, operand?: Operand): Made {
  return condition
    ? [{ kind: 'condition', condition, joined: operand && 'joined' in operand ? operand.joined : undefined }]
    : undefined;
}

/** "Paths under /api" asks for the paths as well as narrowing them, so the field stays. */
function keeping(field: SenseOf<'field' | 'verb'>, conditions: Made, isAskedFor: boolean, { subject }: Site): Made {
  return conditions && field.kind === 'field' && isAskedFor && subject.kind === 'dataset'
    ? [...conditions, field]
    : conditions;
}

const hasHost = (terms: Term[]): boolean => terms.some((term) => senseOf(term, 'literal')?.shape === 'host');

function fieldFirst(
  field: SenseOf<'field' | 'verb'>,
  not: Sense | undefined,
  op: Operator | undefined,
  operand: Operand,
  term: Term | undefined,
  site: Site,
): Made {
  const { subject, before, after } = site;
  // An English verb comes before its value, and a Korean verb after it.
  if (field.kind === 'verb' && /^[가-힣]/.test(site.matched[0]?.typed ?? '')) return undefined;
  // In "target of example.com", the word is a noun.
  if (field.kind === 'verb' && senseOf(site.matched[0], 'field') && term?.leads.includes('place')) return undefined;
  const isApart = term?.leads.includes('place') === true && field.kind === 'field' && !op;
  const { literals } = subject.fields[field.name] ?? {};
  const isPlural = field.kind === 'field' && field.isPlural === true;
  // In "referrers for example.com", the host is where to look. It is a value only if the words say so.
  const isHost = operand.kind === 'literal' && operand.shape === 'host' && subject.scope !== undefined;
  const isStated =
    field.kind === 'verb' ||
    op !== undefined ||
    not !== undefined ||
    (term?.leads.includes('is') === true &&
      (!isHost ||
        (!isPlural &&
          term.leads.length === 1 &&
          literals?.includes('host') !== false &&
          !subject.fields[field.name]?.values)));
  const isScopeKnown = hasHost([...before, ...after]) && field.name !== subject.scope;
  if (
    isHost &&
    !isStated &&
    !operand.isQuoted &&
    (isApart ||
      isPlural ||
      !isScopeKnown ||
      subject.fields[field.name]?.values !== undefined ||
      literals?.includes('host') === false)
  )
    return undefined;
  // "Hosts under example.com" are in that zone, and do not start with its name.
  if (isHost && op === 'startsWith' && !operand.isQuoted) return undefined;
  if (isApart && operand.kind === 'number') return undefined;
  // A name with a hyphen is not where a record points, whatever the verb.
  if (
    operand.kind === 'literal' &&
    operand.shape === 'name' &&
    !operand.isQuoted &&
    field.kind === 'verb' &&
    literals?.includes('name') === false
  )
    return undefined;
  const isTied =
    isStated ||
    isHost ||
    (!isApart && operand.kind === 'literal' && (operand.isQuoted === true || (operand.shape === 'name' && !isPlural)));
  // In "what ASN is 203.0.113.7" and "tunnel status seoul-2", the literal is plainly another field's.
  const owner =
    operand.kind === 'literal' && !operand.isQuoted && !isHost ? fieldFor(subject, operand.shape) : undefined;
  const isAnothers =
    owner !== undefined &&
    owner !== field.name &&
    field.kind === 'field' &&
    !op &&
    (literals ?? subject.fields[field.name]?.values) !== undefined;
  const condition = conditionOn(
    subject,
    field.name,
    operand,
    op,
    isTied && !isAnothers && !(operand.kind === 'literal' && operand.shape === 'status'),
  );
  return keeping(field, made(condition && not ? negated(subject, condition) : condition, operand), isPlural, site);
}

export const CONDITION_RULES: Rule[] = [
  ...(['literal', 'value', 'number'] as const).flatMap((kind) => [
    rule(['field|verb', kind, 'testAfter'], ([field, operand, { op }], site) =>
      fieldFirst(field, undefined, op, operand, site.matched[1], site),
    ),
    rule(['field|verb', 'not?', 'test?', kind], ([field, not, test, operand], site) => {
      // In "paths 20개" and "IPs with 100 requests", the number counts something else.
      const isCounting =
        operand.kind === 'number' &&
        !test &&
        (operand.isCount === true || senseOf(site.after[0], 'measure') !== undefined);
      return !isCounting && fieldFirst(field, not, test?.op, operand, site.matched[3], site);
    }),
    rule([kind, 'testAfter?', 'field|verb'], ([operand, test, field], site) => {
      const { subject, matched } = site;
      const isKoreanVerb = field.kind === 'verb' && /^[가-힣]/.test(matched[2]?.typed ?? '');
      const isTied = test !== undefined || isKoreanVerb;
      if (
        field.kind === 'verb' &&
        (!isKoreanVerb ||
          (operand.kind === 'literal' &&
            operand.shape === 'name' &&
            !operand.isQuoted &&
            subject.fields[field.name]?.literals))
      )
        return undefined;
      if (!isTied && operand.kind === 'literal' && operand.shape === 'host' && subject.scope) return undefined;
      if (
        !isTied &&
        operand.kind === 'number' &&
        (!/^[가-힣]/.test(matched[2]?.typed ?? '') ? !operand.unit : operand.isCount)
      )
        return undefined;
      const condition = conditionOn(subject, field.name, operand, test?.op, isTied);
      return keeping(
        field,
        made(condition, operand),
        test !== undefined ||
          (field.kind === 'field' &&
            field.isPlural === true &&
            (operand.kind !== 'value' || operand.values.length > 1 || subject.fields[field.name]?.ranks !== undefined)),
        site,
      );
    }),
  ]),
  rule(['test', 'literal'], ([{ op }, literal], { subject, matched }) => {
    const isPlace = literal.shape === 'host' && senseOf(matched[0], 'filler') !== undefined;
    return !isPlace && !isComparison(op) && made(unnamed(subject, literal, op));
  }),
  rule(
    ['literal', 'testAfter'],
    ([literal, { op }], { subject }) =>
      !isComparison(op) && (literal.shape !== 'host' || op !== 'startsWith') && made(unnamed(subject, literal, op)),
  ),

  rule(['field', 'not?', 'state'], ([{ name }, not, { isOn }], { subject, matched, after }) => {
    // In "brotli on example.com", "on" is only a preposition.
    const [next] = after;
    const isWhere =
      senseOf(next, 'literal') !== undefined ||
      (senseOf(next, 'parts') !== undefined && /^(?:all|every|each)$/i.test(next?.typed ?? ''));
    const isPlace = matched[2]?.typed.toLowerCase() === 'on' && !not && isWhere && !next?.leads.includes('place');
    return !isPlace && made(stateCondition(subject, name, isOn === !not));
  }),
  rule(
    ['state', 'field'],
    ([{ isOn }, { name }], { subject, matched }) =>
      !senseOf(matched[0], 'filler') && made(stateCondition(subject, name, isOn)),
  ),
  rule(['field', 'noneAfter'], ([{ name }], { subject, matched, hints }) => {
    // "DMARC 없어?" (is there no DMARC?) only asks whether there is one.
    const onlyAsks = senseOf(matched[1], 'filler') !== undefined && hints.has('question');
    return (
      subject.kind === 'resource' &&
      name !== subject.scope &&
      !onlyAsks &&
      made(presenceCondition(subject, name, false))
    );
  }),
  rule(['none', 'field', 'or', 'field'], ([none, first, , second]) => [none, first, none, second]),
  rule(
    ['none', 'field'],
    ([, { name }], { subject }) => name !== subject.scope && made(presenceCondition(subject, name, false)),
  ),
  rule(
    ['field', 'noneAfter'],
    ([{ name }], { subject, matched }) =>
      name !== subject.scope && !senseOf(matched[1], 'filler') && made(presenceCondition(subject, name, false)),
  ),
  rule(['has', 'field'], ([, { name }], { subject, after, before, hints, matched }) => {
    // As a whole follow-up, "with the TTL" asks for one more column.
    if (before.length === 0 && matched[0]?.typed.toLowerCase() === 'with' && !hints.has('only') && !hints.has('which'))
      return undefined;
    const isPlain =
      subject.kind === 'resource' && !senseOf(after[0], 'whether') && subject.fields[name]?.type !== 'time';
    return isPlain && name !== subject.scope && made(presenceCondition(subject, name, true));
  }),
  rule(
    ['field', 'hasAfter'],
    ([{ name }], { subject, after, isSpelledOut, matched }) =>
      // At the end of a question, 있음 only asks whether there is any.
      (isSpelledOut || !hintsOf(matched[1]?.senses ?? []).includes('question')) &&
      name !== subject.scope &&
      (subject.fields[name]?.type !== 'time' || isSpelledOut) &&
      !senseOf(after[0], 'notAfter') &&
      made(presenceCondition(subject, name, true)),
  ),
  rule(['not', 'field'], ([, { name }], { subject }) => made(stateCondition(subject, name, false))),
  rule(['field', 'notAfter'], ([{ name }], { subject }) => made(stateCondition(subject, name, false))),
  rule(
    ['field', 'whether'],
    ([field], { matched, subject }) =>
      (subject.fields[field.name]?.type === 'flag' || !senseOf(matched[1], 'field')) && { ...field, isAskedFor: true },
  ),
  // "HTTP/3 and Brotli off": the state belongs to both.
  rule(['field', 'and', 'condition'], ([{ name }, , later], { subject }) => {
    const { field, values, not } = later.condition;
    const isOn = values[0] === 'on' || (values[0] === 'off' && not === true);
    const isState = stateCondition(subject, field, isOn)?.values[0] === values[0] && values.length === 1;
    const first = isState ? made(stateCondition(subject, name, isOn)) : undefined;
    return first && [...first, later];
  }),
];

/** The condition that a value makes when no field is named. */
export function unnamed(
  subject: Site['subject'],
  literal: SenseOf<'literal'>,
  op: Operator | undefined,
): Condition | undefined {
  const { key, text = key } = subject;
  // "v=spf1 -all" is nothing's name, so it is text to look for.
  const isSearch =
    literal.shape === 'name' && (op ? op === 'contains' : literal.values.some((value) => /[^\w.-]/.test(value)));
  const name = isSearch ? text : literal.shape === 'name' && op ? key : fieldFor(subject, literal.shape);
  return name === undefined ? undefined : conditionOn(subject, name, literal, op, true);
}
