// Reads the fragments that the last question completes: a step back in time, a bare value, a thing to compare with.
import { dayAfter, earlierPeriod, isUsualHost, readPeriod } from '#libs/forms';
import type { Condition, Operator } from '#libs/messages';
import { asParts, canBe, isOptional, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { isZoneName } from '../subjects/hosts.ts';
import { isFreeText, isInventory, namesOwnThing } from '../subjects/traits.ts';
import { findLiterals } from '../words/literals.ts';
import { isPlainWord } from './names.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { asCondition, conditionOn } from './values.ts';

/** In formal Korean, 전일, 전주 and 전월 are yesterday, last week and last month, whatever was asked before. */
const FROM_NOW = /^전[일주월년]/;
/** No ordinary word has a digit or a capital inside it. */
const CODE_WORD = /[a-z][\dA-Z]/;

/** A version at the end of a value, which is no address. */
const VERSION = /(?<![\d.])\d(?:\.\d+)$/;

const compares = ({ terms }: Site): boolean =>
  terms.some((term) => canBe(term, 'versus', 'versusAfter', 'compare', 'growth'));

/** Whether the matched words are all that the message says. */
const isAlone = ({ before, after }: Site): boolean =>
  [...before, ...after].every(
    (term) => isOptional(term) || canBe(term, 'and') || (term === before[0] && /^now$/i.test(term.typed)),
  );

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
  const field = previous.by?.find((name) => subject.fields[name]?.type === 'number');
  const namesOther = canBe(before.at(-1), 'field', 'measure') || canBe(after[0], 'measure');
  return field === undefined || namesOther ? undefined : asCondition(conditionOn(subject, field, number, op));
}

const isTime = (term: Term): boolean => canBe(term, 'time');

export const CONTINUATION_RULES: Rule[] = [
  // "Put last month next to it".
  rule(['time'], ([time], site) => {
    const isBeside = site.isFollowUp && site.hints.has('beside') && time.phrase.kind !== 'grain' && !compares(site);
    return isBeside && site.before.length === 0 && [{ kind: 'versus' }, time];
  }),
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
    const {
      subject,
      previous,
      matched: [term],
    } = site;
    const isName = namesOwnThing(subject, previous.where) && isAlone(site) && isPlainWord(term);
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
  rule(['nextDay'], (_, { answered: { form } }) => {
    const window = form?.window && dayAfter(form.window);
    return form && (window ? asParts({ window }) : { kind: 'unanswered' });
  }),
  // "When?" asks for the same events over time. With a word such as "most", it asks for one interval.
  rule(['when'], (_, { isFollowUp, subject, before, after }) => {
    const asksForMore = [...before, ...after].some((term) => canBe(term, 'rank', 'field', 'timeUnit', 'byAfter'));
    return isFollowUp && subject.kind === 'dataset' && !asksForMore && asParts({ grain: 'auto' });
  }),
  // After the last 30 minutes, "last 5" is of minutes too.
  rule(['rank', 'number'], ([{ of }, { values, unit }], { subject, previous }) => {
    const [, period] = /^last (?:\d+ )?(minute|hour|day)/.exec(previous.window ?? '') ?? [];
    const length = previous.window === 'last hour' ? 'minute' : period;
    const window =
      of === 'time' && !unit && subject.kind === 'dataset' && length && readPeriod(`last ${values[0]} ${length}s`);
    return window ? asParts({ window }) : undefined;
  }),
  // "Go back 2 hours and chart it" is one question.
  rule(['and', 'chart'], ([, chart], { isFollowUp }) => isFollowUp && chart),
  // After the 4xx, a bare "break it down" divides them by status.
  rule(['breakdown'], (_, site) => {
    const { where = [], by } = site.previous;
    const wide = where.findLast(({ values, not }) => !not && (values.length > 1 || String(values[0]).endsWith('xx')));
    return site.subject.kind === 'dataset' && !by && wide && isAlone(site) && asParts({ by: [wide.field] });
  }),
  // "Against the other buckets" shows them all.
  rule(['versus', 'other'], ([, other], { isFollowUp }) => isFollowUp && other),
  // A word that nothing declares is a part of what is pointed at: "any going to heroku?".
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
  // "Latency for each" keeps the groups, and "the plan of each" the things.
  rule(['by|breakdown'], (_, { subject, isFollowUp, previous, after, matched: [term] }) => {
    const hasRows = previous.by !== undefined || (isFollowUp && isInventory(subject));
    return hasRows && (term?.typed === '각각' || (/each$/i.test(term?.typed ?? '') && after.every(isOptional))) && [];
  }),
  // "And the week before?" moves the period. Where no words name the earlier one, the two are compared.
  rule(['time'], ([{ phrase }], site) => {
    const { answered, terms, matched } = site;
    const last = answered.form?.window;
    if (phrase.kind !== 'step' || last === undefined || compares(site)) return undefined;
    const others = terms.filter((term) => isTime(term) && senseOf(term, 'time')?.phrase.kind !== 'grain');
    if (others.length > 1) return undefined;
    const isFromNow = FROM_NOW.test(matched[0]?.typed ?? '') && !matched[0]?.leads.includes('that');
    const window = isFromNow && phrase.past !== last ? phrase.past : earlierPeriod(last, phrase.words);
    return window !== undefined && asParts({ window });
  }),
  // "6개월로 바꿔줘" (change it to 6 months). A thing can be changed for real, and a period or a figure cannot.
  rule(['time|measure', 'switchTo'], ([part], { subject, isFollowUp }) => isFollowUp && !isInventory(subject) && part),
  // In "200 떨어진 것만" (only those that got a 200), nothing falls.
  rule(['literal', 'growth'], ([status], { matched, isFollowUp }) => {
    return (
      isFollowUp &&
      status.shape === 'status' &&
      /^떨어[진지]/.test(matched[1]?.typed ?? '') &&
      !matched[1]?.leads.length &&
      status
    );
  }),
  // After the last 14 days, "vs the 14 before".
  rule(['versus', 'number', 'unknown'], ([, { values }], { previous, matched }) => {
    const isAsLong = previous.window?.startsWith(`last ${values[0]} `) === true;
    return isAsLong && /^(?:before|prior)$/i.test(matched[2]?.typed ?? '') && asParts({ compare: 'the period before' });
  }),
  // "That is UTC", "한국 시간으로".
  rule(['timeZone'], (_, { previous, matched: [zone] }) => {
    const window = previous.window && readPeriod(`${previous.window} ${zone?.typed}`);
    return window ? asParts({ window }) : undefined;
  }),
  // "auth-edge랑 나란히" (beside auth-edge) and "last week 랑 compare" leave the other side to the last question.
  ...(['literal', 'value', 'time'] as const).flatMap((kind) => [
    rule([kind, 'and', 'compare'], ([other], site) => site.isFollowUp && isAlone(site) && [{ kind: 'versus' }, other]),
    rule([kind, 'versusAfter'], ([other], site) => site.isFollowUp && isAlone(site) && [{ kind: 'versus' }, other]),
  ]),
];

/** These need a place to be whole, so they run after the rules that make one. */
export const BESIDE_RULES: Rule[] = [
  // "Vs example.org".
  rule(['versus', 'parts'], ([, { parts }], site) => {
    const [earlier, other] = [site.previous.scope, parts.scope];
    const areTwo = site.isFollowUp && Array.isArray(earlier) && Array.isArray(other) && isAlone(site);
    return areTwo && asParts({ scope: [...new Set([...earlier, ...other])] });
  }),
];
