// Gives each time phrase its part: the window, the period to compare with, the grain, or a condition on a date.
import type { TimePhrase } from '#libs/forms';
import { senseOf, type Sense, type Term } from '../grammar/sense.ts';
import { parts } from './groupings.ts';
import { rule, type Rule, type Site } from './rewrite.ts';

const pastOf = (phrase: TimePhrase): string | undefined => ('past' in phrase ? phrase.past : undefined);
const comparisonOf = (phrase: TimePhrase): string | undefined =>
  phrase.kind === 'step' ? phrase.words : pastOf(phrase);

function within({ subject, isSpelledOut }: Site, name: string, phrase: TimePhrase, not?: Sense): Sense | undefined {
  const field = subject.fields[name];
  if (field?.type !== 'time' || (phrase.kind !== 'period' && phrase.kind !== 'length')) return undefined;
  const period = isSpelledOut
    ? (phrase.past ?? phrase.ahead)
    : field.ahead
      ? (phrase.ahead ?? phrase.past)
      : phrase.past;
  if (period === undefined) return undefined;
  const isWindow = subject.kind === 'resource' && subject.time === name && !not;
  return isWindow
    ? parts({ window: period })
    : { kind: 'condition', condition: { field: name, op: 'within', values: [period], ...(not && { not: true }) } };
}

export const DATE_RULES: Rule[] = [
  // Beside a thing that has no history, "now" only means "as it is".
  rule(
    ['time'],
    ([{ phrase }], { subject }) =>
      pastOf(phrase) === 'now' && subject.kind === 'resource' && !(subject.time && subject.scope) && [],
  ),
  rule(['field|verb', 'not?', 'time'], ([{ name }, not, { phrase }], site) => within(site, name, phrase, not)),
  rule(['time', 'field|verb'], ([{ phrase }, { name }], site) => within(site, name, phrase)),
];

/** Of two periods, the one that is still running is the one asked about. */
const RUNNING = /^(?:today|this )/;

function compared(first: TimePhrase, second: TimePhrase): Sense | undefined {
  const [window, compare] = RUNNING.test(pastOf(second) ?? '') ? [second, first] : [first, second];
  const both = { window: pastOf(window), compare: comparisonOf(compare) };
  return both.window !== undefined && both.compare !== undefined ? parts(both) : undefined;
}

/** "전월 대비" (against the month before) brings this month with it, unless a window is already known. */
function comparedWith(phrase: TimePhrase, { terms, previous }: Site): Sense | undefined {
  const isWindow = (term: Term): boolean =>
    senseOf(term, 'parts')?.parts.window !== undefined ||
    ['period', 'length'].includes(senseOf(term, 'time')?.phrase.kind ?? '');
  const hasWindow = previous?.window !== undefined || terms.some(isWindow);
  const compare = comparisonOf(phrase);
  return compare === undefined
    ? undefined
    : parts({
        compare,
        ...(phrase.kind === 'step' && !hasWindow && phrase.window !== undefined && { window: phrase.window }),
      });
}

function alone(phrase: TimePhrase, site: Site): Sense | Sense[] | undefined {
  const { subject, terms, previous } = site;
  if (phrase.kind === 'grain') return parts({ grain: phrase.grain });
  if (phrase.kind === 'step')
    return phrase.past === undefined ||
      previous?.window !== undefined ||
      terms.some((term) => senseOf(term, 'growth') ?? senseOf(term, 'compare'))
      ? comparedWith(phrase, site)
      : parts({ window: phrase.past });
  // "Requests over 3s" is about how long each took.
  if (phrase.kind === 'length' && phrase.seconds < 60) return undefined;
  // A log has its own idea of recent, which is longer than a day.
  if (subject.kind === 'resource' && subject.time && phrase.past === 'recently')
    return terms.some((term) => senseOf(term, 'rank') ?? senseOf(term, 'top') ?? senseOf(term, 'parts')?.parts.by)
      ? []
      : { kind: 'rank', direction: 'desc', of: 'time' };
  if (subject.kind === 'dataset' || subject.time)
    return phrase.past === undefined ? undefined : parts({ window: phrase.past });
  const dated = [
    ...terms.flatMap((term) => (senseOf(term, 'field') ?? senseOf(term, 'verb'))?.name ?? []),
    ...(previous?.where ?? []).map(({ field }) => field),
  ];
  return (
    dated.map((name) => within(site, name, phrase)).find(Boolean) ??
    (phrase.past === 'recently' ? { kind: 'rank', direction: 'desc', of: 'time' } : undefined)
  );
}

export const TIME_RULES: Rule[] = [
  rule(['time', 'and|versus', 'time'], ([first, , second]) => compared(first.phrase, second.phrase)),
  rule(['time', 'time', 'compare'], ([first, second]) => compared(first.phrase, second.phrase)),
  rule(['versus', 'time'], ([, { phrase }], site) => comparedWith(phrase, site)),
  rule(['time', 'versusAfter'], ([{ phrase }], site) => comparedWith(phrase, site)),
  rule(
    ['versus', 'rank'],
    (_, { matched }) => /^last$/i.test(matched[1]?.typed ?? '') && parts({ compare: 'the period before' }),
  ),
  // "어제 말고 오늘" (today, not yesterday) corrects the window.
  rule(['time', 'notAfter', 'time'], ([, , wanted]) => wanted),
  rule(
    ['time', 'comma?', 'not', 'time'],
    ([wanted], { matched }) => /^(?:not|instead|rather)/i.test(matched[2]?.typed ?? '') && wanted,
  ),
  rule(
    ['by?', 'time', 'byAfter|breakdown?'],
    ([, time]) => time.phrase.kind === 'grain' && parts({ grain: time.phrase.grain }),
  ),
  rule(['time'], ([{ phrase }], site) => alone(phrase, site)),
];
