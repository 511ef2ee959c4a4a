// Reads the fragments that the last question completes: a step back in time, another view, a thing to compare with.
import { dayAfter, earlierPeriod, readPeriod } from '#libs/forms';
import { asParts, canBe, isOptional, senseOf, type Term } from '../grammar/sense.ts';
import { isInventory } from '../subjects/traits.ts';
import { isAlone, rule, type Rule, type Site } from './rewrite.ts';

/** In formal Korean, 전일, 전주 and 전월 are yesterday, last week and last month, whatever was asked before. */
const FROM_NOW = /^전[일주월년]/;
const compares = ({ terms }: Site): boolean =>
  terms.some((term) => canBe(term, 'versus', 'versusAfter', 'compare', 'growth'));

const isTime = (term: Term): boolean => canBe(term, 'time');

export const CONTINUATION_RULES: Rule[] = [
  // "Put last month next to it".
  rule(['time'], ([time], site) => {
    const isBeside = site.isFollowUp && site.hints.has('beside') && time.phrase.kind !== 'grain' && !compares(site);
    return isBeside && site.before.length === 0 && [{ kind: 'versus' }, time];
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
