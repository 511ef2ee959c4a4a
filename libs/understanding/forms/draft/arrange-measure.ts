// Places the loose words of a question about events.
import type { Dataset, Measure } from '#libs/forms';
import type { Condition } from '#libs/messages';
import type { Direction, Parts, SenseOf } from '../grammar/sense.ts';
import { shareOf } from '../rules/shares.ts';
import { hasSeveralPlaces } from '../subjects/hosts.ts';
import { usualFigure } from '../subjects/traits.ts';
import { countedTerm, hasLoose, looseOf, runSteps, type Draft, type Step } from './draft.ts';
import { groupedFields } from './groupings.ts';

interface Question extends Draft<Dataset> {
  previous: Parts;
  /** The loose fields, which are groupings. */
  fields: string[];
  /** The loose measures. */
  show: string[];
  /** Whether the message groups by a field, loose or not. */
  isGrouped: boolean;
}

const STEPS: Step<Question>[] = [conditions, columns, chart, comparison, breakdown, peak, ranking, groupCount];

export function arrangeMeasure(draft: Draft<Dataset>, previous: Parts = {}): Parts[] | undefined {
  const fields = groupedFields(draft);
  const isGrouped = fields.length > 0 || draft.parts.by !== undefined;
  return runSteps(STEPS, { ...draft, previous, fields, show: shownMeasures(draft), isGrouped });
}

function shownMeasures(draft: Draft<Dataset>): string[] {
  const { subject, loose, parts } = draft;
  const removed = looseOf(draft, 'removal').flatMap(({ names }) => names);
  const named = loose.flatMap(({ sense, leads }) =>
    sense.kind === 'measure' && !removed.includes(sense.name) ? [{ name: sense.name, leads }] : [],
  );
  // "Requests" and "visitors" are measures, but are not asked for in "error rate of requests from Japan" or "the share
  // of visitors on mobile". There they only say whose traffic is meant, so they are dropped.
  const isHeadcount = (name: string): boolean => subject.measures[name]?.countsPeople === true;
  const wanted = named.filter(({ name, leads }, at) => {
    if (isHeadcount(name) && (parts.share ?? hasLoose(draft, 'share'))) return false;
    return (name !== usualFigure(subject) && !isHeadcount(name)) || at === 0 || !leads.includes('place');
  });
  const names = [...new Set(wanted.map(({ name }) => name))];
  // "In GB" asks for the first measure that is in bytes, unless one is named.
  const unit = looseOf(draft, 'unit')[0]?.unit;
  const hasUnit = (name: string): boolean => subject.measures[name]?.unit === unit;
  if (unit === undefined || [...names, ...(parts.show ?? [])].some(hasUnit)) return names;
  return [Object.keys(subject.measures).find(hasUnit) ?? unit, ...names];
}

/** Each condition narrows the events, except for the one that a share is of. */
function conditions(question: Question): Parts[] | undefined {
  const { parts, previous, isGrouped } = question;
  const all = looseOf(question, 'condition');
  const shared = sharedCondition(question);
  // "As percentages" needs groups to share among, or a last answer to apply to.
  const isOfLastAnswer = all.length === 0 && (previous.where ?? previous.by) !== undefined;
  if (asksShare(question) && !shared && !isGrouped && !isOfLastAnswer) return undefined;
  // "Mobile vs desktop" and "compare 404 and 500" want a figure for each value.
  const splitsValues = hasLoose(question, 'compare', 'breakdown') && !isGrouped && !parts.compare;
  const narrowing = ({ condition, joined }: SenseOf<'condition'>): Parts => {
    if (isOneOfGroups(condition, question)) return { share: [condition] };
    const isListed =
      !condition.not && ((joined === 'and' && wantsEach(condition, question)) || (joined && asksWhichIsMore(question)));
    const isApart = joined === 'versus' || isListed || (splitsValues && condition.values.length > 1);
    return { where: [condition], ...(isApart && { by: [condition.field] }) };
  };
  return [...(shared ? [shareOf(shared)] : []), ...all.filter((each) => each !== shared).map(narrowing)];
}

/** In "browser share, how much is Safari?", one browser would be the only group, so its share of them is meant. */
function isOneOfGroups({ field, values: [value = '', ...others], not }: Condition, question: Question): boolean {
  const { subject, parts, fields, isSpelledOut } = question;
  const isNamedValue = !not && others.length === 0 && Object.hasOwn(subject.fields[field]?.values ?? {}, value);
  return isNamedValue && !isSpelledOut && !parts.share && [...fields, ...(parts.by ?? [])].includes(field);
}

/** "iOS랑 안드로이드 중에 뭐가 더 많아?" (which is more?) ranks the values that it lists. */
function asksWhichIsMore(question: Question): boolean {
  return (
    !question.isGrouped &&
    looseOf(question, 'rank').length > 0 &&
    /더 ?(?:많|높)|\b(?:more|bigger)\b/i.test(question.text)
  );
}

/** "Requests from Canada and Mexico" wants a figure for each, unless the question is arranged in some other way. */
function wantsEach({ field, op }: Condition, question: Question): boolean {
  const { subject, parts, previous, hints, isGrouped, isSpelledOut } = question;
  const isArranged = isGrouped || (parts.grain ?? parts.top ?? parts.share ?? parts.compare) !== undefined;
  const isPlain = !isArranged && !hasLoose(question, 'top', 'rank', 'share', 'chart', 'timeUnit', 'growth');
  const isNew = Object.keys(previous).length === 0 && !isSpelledOut;
  return isPlain && isNew && op === 'is' && subject.fields[field]?.values !== undefined && !hints.has('sum');
}

/** In "cache hit ratio as a percentage", the measure is a share already. */
function asksShare(question: Question): boolean {
  const { subject, parts, show } = question;
  return (
    hasLoose(question, 'share') && !parts.share && !show.some((name) => subject.measures[name]?.unit === 'percent')
  );
}

/** In "what share of mobile requests are errors", it is the condition after "are". Else it is the only one. */
function sharedCondition(question: Question): SenseOf<'condition'> | undefined {
  if (!asksShare(question)) return undefined;
  const predicate = question.loose.findLast(({ sense, leads }) => sense.kind === 'condition' && leads.includes('is'));
  if (predicate?.sense.kind === 'condition') return predicate.sense;
  const [only, ...others] = looseOf(question, 'condition');
  return others.length === 0 && !question.isGrouped ? only : undefined;
}

/** A measure is shown, a field is grouped by, and "hour" is a grain. */
function columns(question: Question): Parts[] | undefined {
  const { parts, fields, show } = question;
  const grains = looseOf(question, 'timeUnit').map(({ grain }) => ({ grain }));
  // "The busiest hour of each path" and "top 3 paths per country" want a ranking inside each group.
  const ranksInGroups = parts.top && parts.by && fields.some((name) => !parts.by?.includes(name));
  // "Day" is asked for in "which day?" and "the busiest day". Alone, it is a stray word.
  const isStrayUnit = grains.length > 0 && !hasLoose(question, 'rank') && !/\bwh|몇|언제|어느/i.test(question.text);
  if (ranksInGroups || isStrayUnit || (grains.length > 0 && fields.length > 0)) return undefined;
  return [...(show.length > 0 ? [{ show }] : []), ...(fields.length > 0 ? [{ by: fields }] : []), ...grains];
}

/** A chart of a single figure is one over time. */
function chart(question: Question, added: Parts[]): Parts[] {
  return hasLoose(question, 'chart') && !hasGroups(question, added) && !question.previous.by ? [{ grain: 'auto' }] : [];
}

/** "Compare" needs two things to compare. "Did it grow?" is about the period before. */
function comparison(question: Question, added: Parts[]): Parts[] | undefined {
  const { parts, previous, show } = question;
  const hasTwo = hasSeveralPlaces(parts) || parts.compare !== undefined || show.length > 1;
  if (hasLoose(question, 'compare') && !hasTwo && ![parts, ...added].some(({ by }) => by)) return undefined;
  const growths = looseOf(question, 'growth');
  if (growths.length > 1) return undefined;
  return growths.length > 0 && !parts.compare ? [{ compare: previous.compare ?? 'the period before' }] : [];
}

/** "5xx breakdown" groups by the field of its one condition. */
function breakdown(question: Question, added: Parts[]): Parts[] | undefined {
  const { parts } = question;
  if (!hasLoose(question, 'breakdown') || hasGroups(question, added) || parts.share || hasSeveralPlaces(parts))
    return [];
  const [only, ...others] = looseOf(question, 'condition');
  return only && others.length === 0 ? [{ by: [only.condition.field] }] : undefined;
}

/** A peak is the highest interval. The peak of each group, or of a time such as latency, is not measured. */
function peak(question: Question): Parts[] | undefined {
  const [rank] = looseOf(question, 'rank');
  if (rank?.of !== 'moment') return [];
  const isTime = question.subject.measures[rank.by ?? firstMeasure(question)]?.unit === 'ms';
  return question.isGrouped || isTime ? undefined : [{ grain: 'auto' }];
}

/** "Most" ranks by the share or the growth if one is asked for, and else by the measure. */
function ranking(question: Question): Parts[] | undefined {
  const { subject, parts, isGrouped, isSpelledOut } = question;
  const [rank, ...rivals] = looseOf(question, 'rank');
  const [growth] = looseOf(question, 'growth');
  const byGrowth: Parts[] = [{ order: { by: 'change', direction: growth?.direction ?? 'desc' } }];
  if (!rank) return growth && isGrouped ? byGrowth : [];

  const first = firstMeasure(question);
  const { by = first } = rank;
  const direction = directionOf(rank, subject.measures[by]);
  if (!direction || rivals.some((other) => directionOf(other, subject.measures[by]) !== direction)) return undefined;
  const hasShare = (parts.share ?? sharedCondition(question)) !== undefined;
  if (hasShare && rank.by === undefined && !isSpelledOut) return [{ order: { by: 'share', direction } }];
  if (growth) return byGrowth;
  return parts.order?.direction === direction ? [] : [{ order: { ...(by !== first && { by }), direction } }];
}

function directionOf({ direction, of }: SenseOf<'rank'>, measure: Measure | undefined): Direction | undefined {
  if (of === 'time') return undefined;
  if (of !== 'badness') return direction;
  if (measure?.higherIsBetter) return direction === 'desc' ? 'asc' : 'desc';
  // Many errors are the worst, but few requests are not the best.
  return direction === 'desc' || (!measure?.adds && measure?.unit !== 'count') ? direction : undefined;
}

/** "How many countries" counts the groups. In "how many requests by country", the figure is the count. */
function groupCount(question: Question): Parts[] {
  const countsGroups = question.loose.some(({ sense }, at) => {
    if (sense.kind !== 'count') return false;
    const counted = countedTerm(question, at);
    const standsAlone = question.loose[at - 1]?.sense.kind === 'separator';
    return counted?.sense.kind === 'field' ? !counted.leads.includes('place') : standsAlone;
  });
  return countsGroups ? [{ count: true }] : [];
}

function firstMeasure({ subject, parts, show, previous }: Question): string {
  return parts.show?.[0] ?? show[0] ?? previous.show?.[0] ?? usualFigure(subject);
}

function hasGroups(question: Question, added: Parts[]): boolean {
  return [question.parts, ...added].some(({ by }) => by) || !!question.parts.grain || hasLoose(question, 'timeUnit');
}
