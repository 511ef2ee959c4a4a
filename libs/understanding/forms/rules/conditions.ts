// Ties values to fields. English puts the test before the value ("TTL over 300"), and Korean after it ("TTL 300 이상").
// A field and a value are often neighbours by chance, so each order of words has a table of reasons to keep them apart.
import { label, type Field } from '#libs/forms';
import type { Operator } from '#libs/messages';
import { canBe, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { fieldFor } from '../subjects/traits.ts';
import { keyOf } from '../words/spellings.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { asCondition, conditionOn, isComparison, negated, testedCondition, type Operand } from './values.ts';

/** A field, or one of its verbs, and a value beside it. */
interface Pair {
  field: SenseOf<'field' | 'verb'>;
  operand: Operand;
  op?: Operator;
  isNegated?: boolean;
  fieldTerm: Term | undefined;
  valueTerm: Term | undefined;
  site: Site;
}

type Reasons = Record<string, (pair: Pair) => boolean>;

/** Why a value that follows a field is not that field's. */
const NOT_THE_FIELD_BEFORE: Reasons = {
  /** In "which zones is order-api on", the name is no zone's. */
  nameIsNoZone: (pair) => pair.field.name === pair.site.subject.scope && isBareName(pair) && isPlural(pair) && !pair.op,
  /** A Korean verb comes after its value, so what follows it belongs to something else. */
  verbIsKorean: ({ field, fieldTerm }) => field.kind === 'verb' && fieldTerm?.language === 'ko',
  /** In "target of example.com", the word is a noun. */
  verbIsNoun: ({ field, fieldTerm, valueTerm }) =>
    field.kind === 'verb' && canBe(fieldTerm, 'field') && valueTerm?.leads.includes('place') === true,
  /** In "records pointing at order-api", a name with a hyphen is not where a record points. */
  nameDoesNotSuitVerb: (pair) =>
    pair.field.kind === 'verb' && isBareName(pair) && declared(pair)?.literals?.includes('name') === false,
  /** In "referrers for example.com", the host is where to look. */
  hostIsScope: (pair) => isPossibleScope(pair) && !isQuotedValue(pair) && !isStated(pair) && !isSecondHost(pair),
  /** In "did the rule match on example.com", the host is no text to look for. */
  hostIsPlace: (pair) =>
    isPossibleScope(pair) &&
    (pair.op ?? declared(pair)?.match) === 'contains' &&
    pair.valueTerm?.leads.includes('place') === true,
  /** "Hosts under example.com" are in that zone, and do not start with its name. */
  hostIsParent: (pair) => isPossibleScope(pair) && !pair.site.isSpelledOut && pair.op === 'startsWith',
  /** In `the expression for the "office only" rule`, the name is the rule's. */
  valueNamesThing: (pair) => isApart(pair) && isQuoted(pair) && senseOf(pair.site.after[0], 'subject') !== undefined,
  /** In "which branch does the blog project use", the article begins another thing. */
  nameHasArticle: (pair) => isBareName(pair) && !hasLink(pair) && pair.valueTerm?.leads.at(-1) === 'the',
  /** In "DMARC is p=none", the literal is a value that another field has by name. */
  literalIsNamed: (pair) => hasShape(pair, 'pair') && !isQuoted(pair) && canBe(pair.valueTerm, 'value', 'phrase'),
  /** In "paths for 404", the number is no path. */
  numberIsApart: (pair) => pair.operand.kind === 'number' && isApart(pair) && declared(pair)?.type !== 'number',
};

/** Why a value that precedes a field is not that field's. */
const NOT_THE_FIELD_AFTER: Reasons = {
  /** In "example.com points at", the host does the pointing. */
  verbIsEnglish: ({ field, fieldTerm }) => field.kind === 'verb' && fieldTerm?.language !== 'ko',
  /** In "example.com으로 넘어온" (that came over to example.com), the host is not where they came from. */
  valueIsDestination: (pair) => declared(pair)?.isOrigin === true && pair.fieldTerm?.leads.includes('to') === true,
  /** In "order-api 가리키는" (pointing at order-api), the field takes other literals than names. */
  nameDoesNotSuitVerb: (pair) => pair.field.kind === 'verb' && isBareName(pair) && !!declared(pair)?.literals,
  /** In "/fonts/ 리퍼러" (referrers of /fonts/), the path is the requests' own. */
  pathIsOwn: (pair) =>
    hasShape(pair, 'path') &&
    !hasLink(pair) &&
    !isQuoted(pair) &&
    pair.site.subject.kind === 'dataset' &&
    !declared(pair)?.literals?.includes('path'),
  /** In "example.com referrers", the host is where to look. */
  hostIsScope: (pair) => isPossibleScope(pair) && !hasLink(pair),
  /** "5 paths" and "5개 경로" count the paths, but "300s TTL" gives a value. */
  numberCounts: (pair) => {
    const { operand, fieldTerm } = pair;
    if (operand.kind !== 'number' || hasLink(pair)) return false;
    return fieldTerm?.language === 'ko' ? operand.isCount === true : !operand.unit;
  },
};

export const CONDITION_RULES: Rule[] = [
  // People quote a value that has a name too: a security level of "essentially off".
  rule(
    ['field', 'literal'],
    (
      [
        { name },
        {
          values: [quoted = ''],
          isQuoted: isInQuotes,
        },
      ],
      { subject },
    ) => {
      const values = Object.entries(subject.fields[name]?.values ?? {});
      const [value] =
        values.find(([key, words]) => [key, label(words, 'en')].some((each) => keyOf(each) === keyOf(quoted))) ?? [];
      return (
        isInQuotes === true &&
        value !== undefined &&
        !subject.fields[name]?.open &&
        asCondition({ field: name, op: 'is', values: [value] })
      );
    },
  ),
  ...(['literal', 'value', 'number'] as const).flatMap((kind) => [
    // "TTL 300 이상" (TTL of 300 or more).
    rule(['field|verb', kind, 'testAfter'], ([field, operand, { op }], site) =>
      fieldFirst({ field, operand, op, fieldTerm: site.matched[0], valueTerm: site.matched[1], site }),
    ),
    // "TTL not over 300", "country Japan".
    rule(['field|verb', 'not?', 'test?', kind], ([field, not, test, operand], site) => {
      // In "paths 20개" (20 paths) and "IPs with 100 requests", the number counts something else.
      const countsNext = canBe(site.after[0], 'measure') && site.subject.fields[field.name]?.type !== 'number';
      const isCounting = operand.kind === 'number' && (operand.isCount === true || countsNext);
      if (isCounting && !test) return undefined;
      const [fieldTerm, , , valueTerm] = site.matched;
      return fieldFirst({ field, operand, op: test?.op, isNegated: !!not, fieldTerm, valueTerm, site });
    }),
    // "404 status", "/api로 시작하는 경로" (paths that start with /api).
    rule([kind, 'testAfter?', 'field|verb'], ([operand, test, field], site) =>
      valueFirst({ field, operand, op: test?.op, fieldTerm: site.matched[2], valueTerm: site.matched[0], site }),
    ),
  ]),
  // "Starting with /api" names no field. In "under example.com", the test is only a preposition.
  rule(['test', 'literal'], ([{ op }, literal], { subject, matched, previous }) => {
    const isPlace = literal.shape === 'host' && (canBe(matched[0], 'filler') || matched[1]?.leads.includes('place'));
    return !isPlace && !isComparison(op) && asCondition(testedCondition(subject, literal, op, previous.by));
  }),
  // "/api 하위" (under /api).
  rule(['literal', 'testAfter'], ([literal, { op }], { subject, matched, previous }) => {
    // "The SOC2 folder" is no part of a list.
    const isFolder =
      literal.shape === 'name' && subject.kind === 'resource' && /folder|폴더/i.test(matched[1]?.typed ?? '');
    const isPlace = isFolder || (literal.shape === 'host' && op === 'startsWith');
    return !isPlace && !isComparison(op) && asCondition(testedCondition(subject, literal, op, previous.by));
  }),
];

function fieldFirst(pair: Pair): Sense[] | undefined {
  if (Object.values(NOT_THE_FIELD_BEFORE).some((applies) => applies(pair))) return undefined;
  const { field, operand, op, isNegated, site } = pair;
  const condition = conditionOn(site.subject, field.name, operand, op, isTied(pair));
  const narrowing = asCondition(condition && isNegated ? negated(site.subject, condition) : condition, operand);
  return narrowing && [narrowing, ...(isPlural(pair) ? asGrouping(pair) : [])];
}

function valueFirst(pair: Pair): Sense[] | undefined {
  if (Object.values(NOT_THE_FIELD_AFTER).some((applies) => applies(pair))) return undefined;
  const { field, operand, op, site } = pair;
  const narrowing = asCondition(
    conditionOn(site.subject, field.name, operand, op, hasLink(pair) || isNameOf(pair)),
    operand,
  );
  // "Mobile devices" would be a single group.
  const isOneGroup = operand.kind === 'value' && operand.values.length === 1 && !declared(pair)?.ranks;
  const isAskedFor = op !== undefined || (isPlural(pair) && !isOneGroup);
  return narrowing && [narrowing, ...(isAskedFor ? asGrouping(pair) : [])];
}

/** "Paths under /api" asks for the paths as well as narrowing them, so the field stays. */
function asGrouping({ field, site }: Pair): Sense[] {
  return field.kind === 'field' && site.subject.kind === 'dataset' ? [field] : [];
}

/** Whether the words leave no doubt that a literal is the field's, whatever its shape. */
function isTied(pair: Pair): boolean {
  if (hasShape(pair, 'status') || isAnotherFields(pair)) return false;
  const isNextToIt = !isApart(pair) && (isQuoted(pair) || (hasShape(pair, 'name') && !isPlural(pair)));
  return isStated(pair) || isPossibleScope(pair) || isNextToIt;
}

/** "The block-bad-asn rule" names a rule, where a rule's name is a text to search. */
function isNameOf(pair: Pair): boolean {
  const { match, literals } = declared(pair) ?? {};
  const isAdjacent = pair.fieldTerm?.leads.length === 0;
  return pair.site.subject.kind === 'dataset' && isBareName(pair) && isAdjacent && match === 'contains' && !literals;
}

/** In "what ASN is 203.0.113.7" and "tunnel status seoul-2", the literal is plainly another field's. */
function isAnotherFields(pair: Pair): boolean {
  const { field, operand, site } = pair;
  if (operand.kind !== 'literal' || operand.isQuoted || isPossibleScope(pair) || hasLink(pair)) return false;
  const isParticular = (declared(pair)?.literals ?? declared(pair)?.values) !== undefined;
  // An e-mail address is unmistakable, even where no field takes one.
  const owner = fieldFor(site.subject, operand.shape) ?? (operand.shape === 'email' ? undefined : field.name);
  return (isParticular || operand.shape === 'ip') && owner !== field.name;
}

/** Whether a verb, a test, "not" or "is" says that the value is the field's. Before a host, "is" must stand alone. */
function isStated(pair: Pair): boolean {
  const { leads = [] } = pair.valueTerm ?? {};
  if (hasLink(pair) || pair.isNegated) return true;
  return leads.includes('is') && (!isPossibleScope(pair) || (leads.length === 1 && takesOneHost(pair)));
}

/** In "example.com referrer example.org", the scope is given elsewhere, so this host can be a value. */
function isSecondHost(pair: Pair): boolean {
  const { subject, before, after } = pair.site;
  const hasOther = [...before, ...after].some((term) => senseOf(term, 'literal')?.shape === 'host');
  return hasOther && pair.field.name !== subject.scope && !isApart(pair) && takesOneHost(pair);
}

/** People quote a zone too, so quotation marks make a host a value only right after a field that takes one. */
function isQuotedValue(pair: Pair): boolean {
  return isQuoted(pair) && (pair.site.isSpelledOut || (!isApart(pair) && takesOneHost(pair)));
}

function takesOneHost(pair: Pair): boolean {
  const { literals, values } = declared(pair) ?? {};
  // In "what account is example.com in", the host is the zone that is asked about.
  const takesHost = literals?.includes('host') ?? pair.site.subject.scope !== 'self';
  return !isPlural(pair) && !values && takesHost;
}

const declared = ({ field, site }: Pair): Field | undefined => site.subject.fields[field.name];
const hasShape = ({ operand }: Pair, shape: string): boolean => operand.kind === 'literal' && operand.shape === shape;
const isQuoted = ({ operand }: Pair): boolean => operand.kind === 'literal' && operand.isQuoted === true;
const isBareName = (pair: Pair): boolean => hasShape(pair, 'name') && !isQuoted(pair);
const isPossibleScope = (pair: Pair): boolean => hasShape(pair, 'host') && pair.site.subject.scope !== undefined;
const isPlural = ({ field }: Pair): boolean => field.kind === 'field' && field.isPlural === true;
/** A verb or a test links the two. */
const hasLink = ({ field, op }: Pair): boolean => field.kind === 'verb' || op !== undefined;
/** Only a preposition stands between the two. */
const isApart = (pair: Pair): boolean => !hasLink(pair) && pair.valueTerm?.leads.includes('place') === true;
