// Gives each time phrase its part: the window, the period to compare with, the grain, or a condition on a date.
import { readPeriod, type TimePhrase } from '#libs/forms';
import { asParts, canBe, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { isInventory, isLog } from '../subjects/traits.ts';
import { rule, type Rule, type Site } from './rewrite.ts';

const pastOf = (phrase?: TimePhrase): string | undefined => (phrase && 'past' in phrase ? phrase.past : undefined);
const comparisonOf = (phrase: TimePhrase): string | undefined =>
  phrase.kind === 'step' ? phrase.words : pastOf(phrase);

const NEWEST_FIRST: Sense = { kind: 'rank', direction: 'desc', of: 'time' };

/** A period on a date field. It looks ahead for an expiry, and is the window if the field is what a log is timed by. */
function within({ subject, isSpelledOut }: Site, name: string, phrase: TimePhrase, not?: Sense): Sense | undefined {
  const field = subject.fields[name];
  if (field?.type !== 'time' || (phrase.kind !== 'period' && phrase.kind !== 'length')) return undefined;
  const { past, ahead } = phrase;
  const period = isSpelledOut ? (past ?? ahead) : ((field.ahead && ahead) ?? past);
  if (period === undefined) return undefined;
  const isWindow = subject.kind === 'resource' && subject.time === name && !not;
  return isWindow
    ? asParts({ window: period })
    : { kind: 'condition', condition: { field: name, op: 'within', values: [period], ...(not && { not: true }) } };
}

/** The counts that people use for one unit only. "30" and "60" are as often days as minutes. */
const USUAL_COUNTS = { minutes: [5, 10, 15, 20, 45], hours: [24, 48, 72] };
const GRAIN_UNITS: Record<string, string> = { '1m': 'minutes', '1h': 'hours', '1d': 'days' };

/** "Per day, last 7" counts days, and "in the last 15" minutes. Without "the", "last 10" may ask for ten events. */
export function unitlessPeriod(
  { values: [count = 0], unit, isCount }: SenseOf<'number'>,
  site: Site,
): Sense | undefined {
  const {
    terms,
    matched: [last],
    after: [next],
  } = site;
  if (unit || isCount || !/^last$/i.test(last?.typed ?? '') || (next && !canBe(next, 'comma', 'break')))
    return undefined;
  const [grain = ''] = terms.flatMap((term) => {
    const phrase = senseOf(term, 'time')?.phrase;
    return (
      (phrase?.kind === 'grain' ? phrase : (senseOf(term, 'timeUnit') ?? senseOf(term, 'subject')?.means))?.grain ?? []
    );
  });
  const [usual] = Object.entries(USUAL_COUNTS).find(([, counts]) => counts.includes(count)) ?? [];
  const window = readPeriod(`last ${count} ${GRAIN_UNITS[grain] ?? (last?.leads.includes('the') ? usual : '')}`);
  return window === undefined ? undefined : asParts({ window });
}

export const DATE_RULES: Rule[] = [
  // Beside a thing that has no history, "now" only means "as it is".
  rule(
    ['time'],
    ([{ phrase }], { subject }) =>
      pastOf(phrase) === 'now' && subject.kind === 'resource' && !(subject.time && subject.scope) && [],
  ),
  // "Timeline" is a grain of a figure, and also the name of a report.
  rule(['time'], (_, { subject, matched: [term] }) => subject.kind === 'report' && senseOf(term, 'subject')),
  // A report's usual period ends now, and is long enough to judge by.
  rule(
    ['time'],
    ([{ phrase }], { subject, isFollowUp }) =>
      pastOf(phrase) === 'now' && subject.kind === 'report' && !isFollowUp && [],
  ),
  // In "500s right now, last 10 minutes" and "방금 10분간", the length says what "now" is.
  rule(['time'], ([{ phrase }], { before, after }) => {
    const others = [...before, ...after];
    const hasLength = others.some((term) =>
      /^last \d|^last hour|^today/.test(pastOf(senseOf(term, 'time')?.phrase) ?? ''),
    );
    const compares = others.some((term) => canBe(term, 'versus', 'versusAfter', 'compare', 'and'));
    return ['now', 'recently'].includes(pastOf(phrase) ?? '') && hasLength && !compares && [];
  }),
  // "Expiring in 30 days", "어제 수정된" (modified yesterday).
  rule(['field|verb', 'not?', 'time'], ([{ name }, not, { phrase }], site) => within(site, name, phrase, not)),
  rule(['time', 'field|verb'], ([{ phrase }, { name }], site) => within(site, name, phrase)),
];

/** Of two periods, the one that is still running is the one asked about. */
const RUNNING = /^(?:today|this )/;

function compared(first: TimePhrase, second: TimePhrase): Sense | undefined {
  const [window, compare] = RUNNING.test(pastOf(second) ?? '') ? [second, first] : [first, second];
  const both = { window: pastOf(window), compare: comparisonOf(compare) };
  return both.window !== undefined && both.compare !== undefined ? asParts(both) : undefined;
}

/** "전월 대비" (against the month before) brings this month with it, unless a window is already known. */
function comparedWith(phrase: TimePhrase, { terms, previous }: Site): Sense | undefined {
  const isWindow = (term: Term): boolean =>
    senseOf(term, 'parts')?.parts.window !== undefined ||
    ['period', 'length'].includes(senseOf(term, 'time')?.phrase.kind ?? '');
  const hasWindow = previous.window !== undefined || terms.some(isWindow);
  const window = phrase.kind === 'step' && !hasWindow ? phrase.window : undefined;
  const compare = comparisonOf(phrase);
  return compare === undefined ? undefined : asParts({ compare, ...(window !== undefined && { window }) });
}

/** Places a phrase that no neighbour has claimed. */
function alone(phrase: TimePhrase, site: Site): Sense | [] | undefined {
  const { subject, terms, previous } = site;
  if (phrase.kind === 'grain') return asParts({ grain: phrase.grain });
  if (phrase.kind === 'step') {
    // "The week before" is a window only if there is nothing to set it against.
    const compares = previous.window !== undefined || terms.some((term) => canBe(term, 'growth', 'compare'));
    return phrase.past === undefined || compares ? comparedWith(phrase, site) : asParts({ window: phrase.past });
  }
  // "Requests over 3s" is about how long each took.
  if (phrase.kind === 'length' && phrase.seconds < 60) return undefined;
  const isRecent = phrase.past === 'recently';
  if (isInventory(subject)) return onMentionedDate(phrase, site) ?? (isRecent ? NEWEST_FIRST : undefined);
  // A log has its own idea of recent, which is longer than a day.
  if (isLog(subject) && isRecent) return terms.some(arranges) ? [] : NEWEST_FIRST;
  // The reader says that tomorrow has not come yet, which a model could not improve on.
  return asParts({ window: phrase.past ?? phrase.ahead });
}

function arranges(term: Term): boolean {
  return canBe(term, 'rank', 'top') || senseOf(term, 'parts')?.parts.by !== undefined;
}

/** After "certificates expiring this month", "next month" is about the expiry too. */
function onMentionedDate(phrase: TimePhrase, site: Site): Sense | undefined {
  const named = site.terms.flatMap((term) => (senseOf(term, 'field') ?? senseOf(term, 'verb'))?.name ?? []);
  const earlier = (site.previous.where ?? []).map(({ field }) => field);
  return [...named, ...earlier].map((name) => within(site, name, phrase)).find(Boolean);
}

export const TIME_RULES: Rule[] = [
  // "Today vs yesterday", "어제 오늘 비교".
  rule(['time', 'and|versus', 'time'], ([first, , second]) => compared(first.phrase, second.phrase)),
  rule(['time', 'time', 'compare'], ([first, second]) => compared(first.phrase, second.phrase)),
  // "Against last week", "지난주 대비".
  rule(['versus', 'time'], ([, { phrase }], site) => comparedWith(phrase, site)),
  rule(['time', 'versusAfter'], ([{ phrase }], site) => comparedWith(phrase, site)),
  // "This week vs last".
  rule(
    ['versus', 'rank'],
    (_, { matched }) => /^last$/i.test(matched[1]?.typed ?? '') && asParts({ compare: 'the period before' }),
  ),
  // "어제 말고 오늘" (today, not yesterday) corrects the window.
  rule(['time', 'notAfter', 'time'], ([, , wanted]) => wanted),
  rule(
    ['time', 'comma?', 'not', 'time'],
    ([wanted], { matched }) => /^(?:not|instead|rather)/i.test(matched[2]?.typed ?? '') && wanted,
  ),
  // "Hourly breakdown".
  rule(
    ['by?', 'time', 'byAfter|breakdown?'],
    ([, time]) => time.phrase.kind === 'grain' && asParts({ grain: time.phrase.grain }),
  ),
  rule(['time'], ([{ phrase }], site) => alone(phrase, site)),
];
