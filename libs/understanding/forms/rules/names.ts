// A word that nothing declares is a value only where the words around it say so. If nothing has that name, the reader
// says that, so a mistake here leads to a question back and not to a wrong answer.
import type { Subject } from '#libs/forms';
import { canBe, hintsOf, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { fieldFor } from '../subjects/traits.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { isComparison } from './values.ts';

const asName = (term: Term | undefined): SenseOf<'literal'> => ({
  kind: 'literal',
  shape: 'name',
  values: [term?.typed ?? ''],
});

/** An adjective or a verb, such as "unused" or "oldest". A few words in -ing are common names. */
const DERIVED_WORD = /^(?!staging|billing|marketing|landing).*(?:ed|ing|ly|est|ble|ful|less|ous|ive)$/i;
const ADJECTIVE = /^(?:new|old|big|small|empty|stale|slow|fast|bad|good|main|other|same|each)$/i;
/** These follow "in" or "the" as a name does: "in between", "in the meantime". */
const IDIOM =
  /^(?:between|meantime|general|particular|progress|flight|question|common|case|moment|rest|behind|front|there|down|back)$/i;

/** In "mentioned on Reddit", the word is a place, and not what is mentioned. */
const isElsewhere = (term: Term | undefined): boolean => term?.leads.includes('place') === true;

const CONTAINS: Sense = { kind: 'test', op: 'contains' };

export const isPlainWord = (term: Term | undefined): boolean =>
  !canBe(term, 'filler') && ![DERIVED_WORD, ADJECTIVE, IDIOM].some((words) => words.test(term?.typed ?? ''));

/** No ordinary word has a digit or a capital inside it, as "log4j" and "ShopApp" do. */
const isCodeWord = (term: Term | undefined): boolean => /[a-z][\dA-Z]/.test(term?.typed ?? '');

/** Whether a field of events is a text that is searched for a word, as a user agent is. */
function isSearched({ kind, fields }: Subject, { name, isPlural }: SenseOf<'field'>): boolean {
  return kind === 'dataset' && fields[name]?.match === 'contains' && !isPlural;
}

/** Whether a term is the singular noun for the things that `key` names: "bucket", and not "buckets". */
function isNoun(term: Term | undefined, { subject }: Site): boolean {
  const noun =
    senseOf(term, 'subject') ??
    term?.senses.find((sense): sense is SenseOf<'field'> => sense.kind === 'field' && sense.name === subject.key);
  return noun !== undefined && !noun.isPlural;
}

/** Whether the message as a whole has room for one bare name. Where the subject has a scope, it might be a zone's. */
function mayHaveName(typed: string, site: Site): boolean {
  const { subject, terms, isFollowUp } = site;
  if (subject.scope !== undefined || fieldFor(subject, 'name') === undefined) return false;
  const hasRival = terms.some((term) => canBe(term, 'unknown') && !canBe(term, 'filler') && term.typed !== typed);
  // "DB connections" names no tunnel, though tunnels have connections.
  return !hasRival && (isFollowUp || terms.some((term) => canBe(term, 'subject') || isNoun(term, site)));
}

function isName(term: Term, site: Site): boolean {
  const isOtherWord = [DERIVED_WORD, ADJECTIVE, IDIOM].some((words) => words.test(term.typed));
  if (isOtherWord || !mayHaveName(term.typed, site)) return false;
  const { before, after } = site;
  const [next] = after;
  // "The uploads bucket".
  const precedesNoun = isNoun(next, site) && next?.leads.length === 0;
  // A vague noun needs more: "the data bucket".
  if (canBe(term, 'filler')) return precedesNoun && (term.leads.at(-1) === 'the' || next?.language === 'ko');
  // "uploads 용량" (the size of uploads). After the noun, a word is more often a part of the thing: "tunnel token".
  const isAmidKorean = after.some(({ language }) => language === 'ko') && !before.some((other) => isNoun(other, site));
  // "Bucket size of uploads", but not "the uploads buckets", which are several.
  const lead = term.leads.at(-1) ?? hintsOf(before.at(-1)?.senses ?? []).at(0);
  const describesMany = next?.leads.length === 0 && senseOf(next, 'subject')?.isPlural === true;
  const isIntroduced = (lead === 'place' || lead === 'is' || lead === 'the') && !describesMany;
  return precedesNoun || isAmidKorean || isIntroduced;
}

export const NAME_RULES: Rule[] = [
  // "Named uploads", "uploads라는".
  rule(['named', 'unknown|literal'], ([, name], { matched }) =>
    name.kind === 'literal' ? name : { ...asName(matched[1]), isQuoted: true },
  ),
  rule(['literal', 'namedAfter'], ([name]) => name),
  rule(['unknown', 'namedAfter'], (_, { matched }) => ({ ...asName(matched[0]), isQuoted: true })),
  // "Containing admin", "admin 포함".
  rule(
    ['test', 'unknown'],
    ([test], { matched }) =>
      /^(?:contain|start|begin|end|match|mention)/i.test(matched[0]?.typed ?? '') &&
      !isElsewhere(matched[1]) && [test, asName(matched[1])],
  ),
  rule(['unknown', 'testAfter'], ([, test], { matched }) => !isComparison(test.op) && [asName(matched[0]), test]),
  // "UA has okhttp3" and "the log4j rule" give a word to look for in a text.
  rule(['field', 'has?', 'unknown|literal'], ([field, has, word], { subject, matched: [, , term] }) => {
    const isStated = has !== undefined || term?.leads.at(-1) === 'is' || isCodeWord(term);
    if (!isSearched(subject, field) || !isStated || (word.kind === 'unknown' && !isPlainWord(term))) return undefined;
    return (word.kind === 'unknown' || has) && [field, CONTAINS, word.kind === 'literal' ? word : asName(term)];
  }),
  // "Is sendgrid in the SPF record?".
  rule(['unknown', 'field'], ([, field], { subject, matched: [term, noun] }) => {
    const isText = subject.kind === 'resource' && subject.fields[field.name]?.match === 'contains';
    const isInside = noun?.leads.includes('place') === true && term?.leads.at(-1) === 'is';
    return isText && isInside && isPlainWord(term) && [field, CONTAINS, asName(term)];
  }),
  // In "user agent contains bot", the word is text, whatever else it means.
  rule(['field', 'has|test', 'phrase'], ([field], { subject, matched: [, verb, term] }) => {
    const isPlain =
      /^(?:has|contain|includ)/i.test(verb?.typed ?? '') && /^(?:bot|crawler|spider)$/i.test(term?.typed ?? '');
    return isSearched(subject, field) && isPlain && [field, CONTAINS, asName(term)];
  }),
  rule(['unknown', 'field'], ([, field], { subject, matched: [term, noun] }) => {
    return isSearched(subject, field) && isCodeWord(term) && !noun?.leads.length && [field, CONTAINS, asName(term)];
  }),
  rule(['unknown|seeks'], (_, site) => site.matched[0] && isName(site.matched[0], site) && asName(site.matched[0])),
];
