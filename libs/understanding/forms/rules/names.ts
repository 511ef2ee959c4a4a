// A word that nothing declares is a value only where the words around it say so. If nothing has that name, the reader
// says that, so a mistake here leads to a question back and not to a wrong answer.
import { hintsOf, senseOf, type SenseOf, type Term } from '../grammar/sense.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { fieldFor, isComparison } from './values.ts';

const asName = (term: Term | undefined): SenseOf<'literal'> => ({
  kind: 'literal',
  shape: 'name',
  values: [term?.typed ?? ''],
});
/** An adjective or a verb, such as "unused" or "oldest". */
const DESCRIBING =
  /^(?!staging|billing|marketing|landing).*(?:ed|ing|ly|est|ble|ful|less|ous|ive)$|^(?:new|old|big|small|empty|stale|slow|fast|bad|good|main|other|same|each)$/i;

/** Whether a term is the singular noun for the things that `key` names: "bucket", and not "buckets". */
function isNoun(term: Term | undefined, { subject }: Site): boolean {
  const noun =
    senseOf(term, 'subject') ??
    term?.senses.find((sense): sense is SenseOf<'field'> => sense.kind === 'field' && sense.name === subject.key);
  return noun !== undefined && !noun.isPlural;
}

/** A subject with a scope is left out, because there the word may be a zone. */
function isName(site: Site): boolean {
  const {
    subject,
    matched: [term],
    before,
    after,
    terms,
  } = site;
  const isOnlyOne = terms
    .filter((other) => senseOf(other, 'unknown') && !senseOf(other, 'filler'))
    .every(({ typed }) => typed === term?.typed);
  if (
    subject.scope !== undefined ||
    fieldFor(subject, 'name') === undefined ||
    !isOnlyOne ||
    DESCRIBING.test(term?.typed ?? '')
  )
    return false;
  // "DB connections" names no tunnel, though tunnels have connections.
  if (!site.isFollowUp && !terms.some((other) => senseOf(other, 'subject') ?? isNoun(other, site))) return false;
  const [next] = after;
  const precedesNoun = isNoun(next, site) && next?.leads.length === 0;
  // A vague noun is a name only in "the data bucket".
  if (senseOf(term, 'filler'))
    return precedesNoun && (term?.leads.at(-1) === 'the' || /^[가-힣]/.test(next?.typed ?? ''));
  // After the noun, a word is more often a part of the thing: "tunnel token".
  const isAmidKorean =
    !before.some((other) => isNoun(other, site)) && after.some(({ typed }) => /^[가-힣]/.test(typed));
  const lead = term?.leads.at(-1) ?? hintsOf(before.at(-1)?.senses ?? []).at(0);
  const isIntroduced = lead === 'place' || lead === 'is' || lead === 'the';
  return (
    precedesNoun ||
    isAmidKorean ||
    (isIntroduced && (!next || next.leads.length > 0 || !senseOf(next, 'subject')?.isPlural))
  );
}

export const NAME_RULES: Rule[] = [
  rule(['named', 'unknown|literal'], ([, name], { matched }) =>
    name.kind === 'literal' ? name : { ...asName(matched[1]), isQuoted: true },
  ),
  rule(['literal', 'namedAfter'], ([name]) => name),
  rule(['unknown', 'namedAfter'], (_, { matched }) => ({ ...asName(matched[0]), isQuoted: true })),
  rule(
    ['test', 'unknown'],
    ([test], { matched }) =>
      /^(?:contain|start|begin|end|match|mention)/i.test(matched[0]?.typed ?? '') && [test, asName(matched[1])],
  ),
  rule(['unknown', 'testAfter'], ([, test], { matched }) => !isComparison(test.op) && [asName(matched[0]), test]),
  rule(['unknown'], (_, site) => isName(site) && asName(site.matched[0])),
];
