// The checks that a question can expect of its answer. They accept any wording or layout that gives the right facts.
import type { Window } from '#demo';
import { figuresIn, firstSpelling, namesIn, shows, type Check, type Name, type Unit } from './reading.ts';

export { readAnswer, type Check, type Name, type Unit } from './reading.ts';

/** A section with more figures than this is a dump of data, and does not count as giving the answer. */
const MAX_FIGURES = 8;
const MAX_NAMES_SHOWN = 5;
const WINDOW_SLACK_MS = 60_000;

/** Checks that the answer gives this figure, either in its headline or in a short list of facts or rows. */
export function states(value: number, unit: Unit = 'count'): Check {
  return ({ sections }) => {
    const holding = sections.map(figuresIn).filter((figures) => figures.some((shown) => shows(shown, value, unit)));
    if (holding.length === 0) return `does not give ${formatFigure(value, unit)}`;
    return holding.some(({ length }) => length <= MAX_FIGURES) ? undefined : `buries ${formatFigure(value, unit)}`;
  };
}

/**
 * Like `states`, for the main figure that was asked for. It also fails if the headline gives another figure instead.
 */
export function answers(value: number, unit: Unit = 'count'): Check {
  return (reading) => {
    const asked = figuresIn(reading.question).map((figure) => figure.value);
    const leading = figuresIn(reading.headline);
    const rivals = leading.filter((shown) => (shown.unit ?? 'count') === unit && !asked.includes(shown.value));
    const misleads = rivals.length > 0 && !leading.some((shown) => shows(shown, value, unit));
    return misleads ? `does not lead with ${formatFigure(value, unit)}` : states(value, unit)(reading);
  };
}

/**
 * Checks that the answer names everything in `wanted` and nothing else in `among`. If the headline passes, the rest of
 * the answer may name anything.
 */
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

/** Checks that the first names from `among` that the answer mentions are the `wanted` names, in that order. */
export function ranks(wanted: Name[], among: Name[]): Check {
  const labels = wanted.map(firstSpelling);
  return ({ sections }) => {
    const first = namesIn(sections.join('\n'), among).slice(0, labels.length);
    return first.join() === labels.join() ? undefined : `ranks ${some(first) || 'nothing'} first, not ${some(labels)}`;
  };
}

/** Checks that each name is on the same line as its figure. Figures that share a line must be in the names' order. */
export function pairs(rows: [Name, number][], unit: Unit = 'count'): Check {
  const names = rows.map(([name]) => name);
  const values = new Map(rows.map(([name, value]) => [firstSpelling(name), value]));

  function pairedOn(line: string): string[] {
    const named = namesIn(line, names);
    const figures = figuresIn(line).values();
    // All the names share one iterator of figures, so each search continues where the previous search ended.
    return named.every((name) => figures.some((shown) => shows(shown, values.get(name) ?? NaN, unit))) ? named : [];
  }

  return ({ sections }) => {
    const paired = sections.flatMap((section) => section.split('\n')).flatMap(pairedOn);
    const unpaired = [...values].filter(([name]) => !paired.includes(name));
    if (unpaired.length === 0) return undefined;
    return `does not give ${some(unpaired.map(([name, value]) => `${formatFigure(value, unit)} for ${name}`))}`;
  };
}

/** Checks that the answer's queries covered exactly these periods, however the queries split them. */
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

/** Merges the windows, and returns the start and end times of the merged periods. */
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
