// Reads a word or a number that says too little alone, as another value of what the last question asked about.
import { isUsualHost } from '#libs/forms';
import type { Condition, Operator } from '#libs/messages';
import { asParts, canBe, isOptional, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { isZoneName } from '../subjects/hosts.ts';
import { isFreeText, isInventory, namesOwnThing } from '../subjects/traits.ts';
import { findLiterals } from '../words/literals.ts';
import { isPlainWord } from './names.ts';
import { isAlone, rule, type Rule, type Site } from './rewrite.ts';
import { asCondition, conditionOn } from './values.ts';

/** No ordinary word has a digit or a capital inside it. */
const CODE_WORD = /[a-z][\dA-Z]/;

/** A version at the end of a value, which is no address. */
const VERSION = /(?<![\d.])\d(?:\.\d+)$/;

/** After `utm_source=naver`, a bare "kakao" is another source, and after a search for a text, another text. */
function likeLastCondition(value: string, { subject, previous }: Site): Sense | undefined {
  const last = previous.where?.findLast(({ field }) => isFreeText(subject.fields[field]));
  if (last?.op !== 'contains' || last.not) return undefined;
  const name = /^[^=]+=/.exec(String(last.values[0]))?.[0] ?? '';
  const condition: Condition = { ...last, values: [subject.kind === 'dataset' ? name + value : value] };
  return { kind: 'condition', condition };
}

const asksOfPair = ({ previous }: Site): boolean =>
  previous.where?.some(({ op, values }) => op === 'contains' && /^utm_\w+=/.test(String(values[0]))) === true;

/** After dev.example.com, "dev2" is dev2.example.com. */
function siblingHost(label: string, { previous: { scope } }: Site): Sense | undefined {
  const [host, ...others] = Array.isArray(scope) ? scope : [];
  if (host === undefined || others.length > 0 || isZoneName(host) || !host.includes('.')) return undefined;
  return asParts({ scope: [host.replace(/^[^.]+/, label.toLowerCase())] });
}

/** A word that nothing declares is a part of what is pointed at: "any going to heroku?". */
function pointedAt(field: string, word: Term | undefined, { subject, isFollowUp }: Site): Sense | false {
  const isText =
    isFollowUp &&
    isInventory(subject) &&
    isFreeText(subject.fields[field]) &&
    isPlainWord(word) &&
    /^[a-z]/.test(word?.typed ?? '');
  return isText && { kind: 'condition', condition: { field, op: 'contains', values: [word?.typed ?? ''] } };
}

function boundOnGroups(number: SenseOf<'number'>, op: Operator, site: Site): Sense | undefined {
  const { subject, previous, before, after } = site;
  const shown = previous.by ?? (previous.show?.length === 1 ? previous.show : []);
  const field = shown.find((name) => subject.fields[name]?.type === 'number');
  const namesOther = canBe(before.at(-1), 'field', 'measure') || canBe(after[0], 'measure');
  return field === undefined || namesOther ? undefined : asCondition(conditionOn(subject, field, number, op));
}

export const BARE_WORD_RULES: Rule[] = [
  rule(['followUp'], ([word], site) => {
    const { answered, matched } = site;
    const typed = matched[0]?.typed ?? '';
    const means = answered.form && word.means(answered.form);
    if (!means) return undefined;
    // A site's name after a campaign's tag is another tag, and not also a referrer.
    if (means.where && asksOfPair(site) && isAlone(site))
      return /^[a-z]+$/i.test(typed) && likeLastCondition(typed.toLowerCase(), site);
    return { kind: 'phrase', means };
  }),
  rule(['literal'], ([{ shape, values }], site) => {
    const [value = '', ...others] = values;
    const isBare = shape === 'name' && others.length === 0 && site.matched[0]?.senses.length === 1 && isAlone(site);
    return (
      isBare && site.subject.kind === 'dataset' && site.subject.scope !== undefined && likeLastCondition(value, site)
    );
  }),
  rule(['unknown'], (_, site) => {
    const typed = site.matched[0]?.typed ?? '';
    const { subject, isFollowUp } = site;
    if (!isFollowUp || !isAlone(site)) return undefined;
    // After the records that contain "dev", "stg" is searched for too.
    const searched =
      isInventory(subject) && (isUsualHost(typed) || CODE_WORD.test(typed)) && likeLastCondition(typed, site);
    if (searched || !CODE_WORD.test(typed)) return searched;
    return subject.kind === 'resource' && subject.holdsHosts
      ? siblingHost(typed, site)
      : likeLastCondition(typed, site);
  }),
  // After one bucket, a word that stands alone names another. If none has that name, the reader asks back.
  rule(['unknown'], (_, site) => {
    const [term] = site.matched;
    const isName = namesOwnThing(site.subject, site.previous.where) && isAlone(site) && isPlainWord(term);
    const isOffered =
      (site.before.length > 0 || site.hints.has('back')) && !site.hints.has('it') && !site.hints.has('which');
    return isName && isOffered && { kind: 'literal', shape: 'name', values: [term?.typed ?? ''] };
  }),
  // After an answer by bot score, "under 30" is of the score, and not of each group's requests.
  rule(['test', 'number'], ([{ op }, number], site) => boundOnGroups(number, op, site)),
  rule(['number', 'testAfter'], ([number, { op }], site) => boundOnGroups(number, op, site)),
  // After the records that point at one name, "or github.io" is another. A bare name may be that or a zone.
  rule(['or?', 'literal'], ([or, { shape, values }], site) => {
    const last = site.previous.where?.at(-1);
    const isOfName =
      last !== undefined && !last.not && findLiterals(String(last.values[0]))[0]?.literals[0]?.shape === 'host';
    if (
      shape !== 'host' ||
      !isOfName ||
      !isInventory(site.subject) ||
      Array.isArray(site.previous.scope) ||
      !isAlone(site)
    )
      return undefined;
    if (or) return { kind: 'condition', condition: { ...last, values } };
    const isPlace =
      site.hints.has('place') || site.hints.has('only') || site.terms.some((term) => term.language === 'ko');
    return !isPlace && last.field !== site.subject.key && { kind: 'unanswered' };
  }),
  rule(
    ['verb', 'unknown'],
    ([{ name }], site) => site.matched[0]?.language === 'en' && pointedAt(name, site.matched[1], site),
  ),
  rule(
    ['unknown', 'verb'],
    ([, { name }], site) => site.matched[1]?.language === 'ko' && pointedAt(name, site.matched[0], site),
  ),
  // After deals.example.com, "jobs." is jobs.example.com.
  rule(['unknown', 'break'], (_, site) => {
    const [label, dot] = site.matched;
    const isLabel = dot?.typed === '.' && /^[a-z\d]+$/.test(label?.typed ?? '') && site.hints.size > 0 && isAlone(site);
    return (
      isLabel && site.subject.kind === 'resource' && site.subject.holdsHosts && siblingHost(label?.typed ?? '', site)
    );
  }),
  // After TLS 1.3, a bare "1.2" is a version too, and so is "3.2" after ShopApp/3.1.
  rule(['number'], ([number], { subject, previous: { where = [] }, before, after, matched: [term] }) => {
    const last = where.findLast(({ values }) => values.length === 1 && VERSION.test(String(values[0])));
    const isBare = ![...before, ...after].some(
      (other) => canBe(other, 'field', 'test', 'testAfter') && !isOptional(other),
    );
    if (!last || !isBare || !/^\d\.\d+$/.test(term?.typed ?? '')) return undefined;
    const values = [String(last.values[0]).replace(VERSION, term?.typed ?? '')];
    return asCondition(conditionOn(subject, last.field, number) ?? { ...last, values });
  }),
];
