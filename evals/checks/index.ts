// The checks that a question can expect of its answer. They accept any wording or layout that gives the right facts.
import type { Window } from '#demo';
import { figuresIn, firstSpelling, namesIn, shows, type Check, type Name, type Unit } from './reading.ts';

export { readAnswer, type Check, type Name, type Unit } from './reading.ts';

/** A section with more figures than this is a dump of data, and does not count as giving the answer. */
const MAX_FIGURES = 8;
const MAX_NAMES_SHOWN = 5;
const WINDOW_SLACK_MS = 60_000;

/** The answer gives this figure: in its headline, or in a short list of facts or rows. */
export function states(value: number, unit: Unit = 'count'): Check {
  return ({ sections }) => {
    const holding = sections.map(figuresIn).filter((figures) => figures.some((shown) => shows(shown, value, unit)));
    if (holding.length === 0) return `does not give ${formatFigure(value, unit)}`;
    return holding.some(({ length }) => length <= MAX_FIGURES) ? undefined : `buries ${formatFigure(value, unit)}`;
  };
}

/** As `states`, for the one figure that was asked for: a headline that gives another in its place is wrong. */
export function answers(value: number, unit: Unit = 'count'): Check {
  return (reading) => {
    const asked = figuresIn(reading.question).map((figure) => figure.value);
    const leading = figuresIn(reading.headline);
    const rivals = leading.filter((shown) => (shown.unit ?? 'count') === unit && !asked.includes(shown.value));
    const misleads = rivals.length > 0 && !leading.some((shown) => shows(shown, value, unit));
    return misleads ? `does not lead with ${formatFigure(value, unit)}` : states(value, unit)(reading);
  };
}

/** The answer names these and no other of `among`. A headline that does so may be followed by the whole list. */
export function lists(wanted: Name[], among: Name[]): Check {
  const labels = wanted.map(firstSpelling);
  return ({ question, headline, sections }) => {
    const allowed = [...labels, ...namesIn(question, among)];
    const faultIn = (text: string): string | undefined => {
      const named = namesIn(text, [...wanted, ...among]);
      const missing = labels.filter((label) => !named.includes(label));
      const extra = named.filter((name) => !allowed.includes(name));
      if (missing.length > 0) return `leaves out ${some(missing)}`;
      return extra.length > 0 ? `also names ${some(extra)}` : undefined;
    };
    return faultIn(headline) && faultIn(sections.join('\n'));
  };
}

/** Of all of `among`, the answer names these first, in this order. */
export function ranks(wanted: Name[], among: Name[]): Check {
  const labels = wanted.map(firstSpelling);
  return ({ sections }) => {
    const first = namesIn(sections.join('\n'), among).slice(0, labels.length);
    return first.join() === labels.join() ? undefined : `ranks ${some(first) || 'nothing'} first, not ${some(labels)}`;
  };
}

/** Each name has its figure on its own line, or on a shared one in the order of the names. */
export function pairs(rows: [Name, number][], unit: Unit = 'count'): Check {
  const names = rows.map(([name]) => name);
  const values = new Map(rows.map(([name, value]) => [firstSpelling(name), value]));

  function pairedOn(line: string): string[] {
    const named = namesIn(line, names);
    const figures = figuresIn(line).values();
    // One iterator for all the names, so that each search goes on where the last one ended.
    return named.every((name) => figures.some((shown) => shows(shown, values.get(name) ?? NaN, unit))) ? named : [];
  }

  return ({ sections }) => {
    const paired = sections.flatMap((section) => section.split('\n')).flatMap(pairedOn);
    const unpaired = [...values].filter(([name]) => !paired.includes(name));
    if (unpaired.length === 0) return undefined;
    return `does not give ${some(unpaired.map(([name, value]) => `${formatFigure(value, unit)} for ${name}`))}`;
  };
}

/** The queries covered these periods and nothing else, however they were split. */
export function covers(...wanted: Window[]): Check {
  return ({ windows }) => {
    const expected = unionEdges(wanted);
    const read = unionEdges(windows.map(({ from, to }) => ({ since: Date.parse(from), until: Date.parse(to) })));
    const isNear = (edge: number, index: number): boolean => Math.abs(edge - (read[index] ?? NaN)) <= WINDOW_SLACK_MS;
    if (read.length === expected.length && expected.every(isNear)) return undefined;
    const instants = (edges: number[]): string => edges.map((edge) => new Date(edge).toISOString()).join(' – ');
    return `read ${instants(read) || 'no window'}, not ${instants(expected)}`;
  };
}

/** Where the union of the windows starts and stops. */
function unionEdges(windows: Window[]): number[] {
  const merged: Window[] = [];
  for (const { since, until } of windows.toSorted((a, b) => a.since - b.since)) {
    const last = merged.at(-1);
    if (last && since <= last.until + WINDOW_SLACK_MS) last.until = Math.max(last.until, until);
    else merged.push({ since, until });
  }
  return merged.flatMap(({ since, until }) => [since, until]);
}

function formatFigure(value: number, unit: Unit): string {
  return Number(value.toFixed(2)) + { count: '', measure: '', bytes: ' bytes', percent: '%' }[unit];
}

function some(names: string[]): string {
  const more = names.length - MAX_NAMES_SHOWN;
  return names.slice(0, MAX_NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
