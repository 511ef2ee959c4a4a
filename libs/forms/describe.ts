// Describes forms and subjects to a model or an agent, in few tokens. All of it comes from the declarations.
import { label, takesWindow, type Field, type Measure, type Shorthand, type Subject, type Words } from './subject.ts';

/** A longer list of values, such as the countries, is shown by a few examples. */
const MAX_VALUES = 16;
const EXAMPLE_VALUES = 3;

/** What a form looks like as JSON. The names in it come from a subject's description. */
export const FORM_SYNTAX = `A form is JSON. Only "of" is needed:
of: subject; scope: [zones or hosts] or "all"; show: [measures, or a list's fields]; where: [conditions, all must hold]; by: [up to 2 fields]; having: [conditions on a group's measures, or on "count" in a list]; order: {by?, direction: "asc"|"desc"}; top: n; count: true (how many); window: period.
Datasets also take grain: "auto"|"5m"|"1h"|"1d"|"1w"|"1mo" (counts as a grouping); compare: a period, "the period before" or "1 week earlier"; share: [conditions] (their part of the first measure).
A condition is {field, op?, values: [any may match], not?: true}. op: is (default), contains, startsWith, endsWith, over, atLeast, under, atMost, within (a period, for a time), set (has a value; no values). A flag is "on" or "off".
A period is English words: "yesterday", "last 3 hours", "last month", "since Monday", "2026-12-30 14:00 to 17:00".`;

interface Detail {
  whole?: boolean;
  isDetailed?: (name: string) => boolean;
}

/**
 * Lists a subject's parts by the names that a form uses. With `whole`, it also lists every value and what the
 * subject's shorthands stand for. A field or a measure that is not `isDetailed` is only named.
 */
export function describeSubject(subject: Subject, { whole = false, isDetailed = () => true }: Detail = {}): string {
  const { name, fields, names = [], phrases = [] } = subject;
  const shorthands = whole ? [...names, ...phrases] : [];
  const lines = [
    `${name}${gloss(name, subject)}: ${traits(subject).join(', ')}`,
    subject.kind === 'dataset' &&
      `measures: ${Object.entries(subject.measures)
        .map((measure) => (isDetailed(measure[0]) ? describeMeasure(measure) : measure[0]))
        .join(', ')}`,
    `fields: ${Object.entries(fields)
      .map((field) => (isDetailed(field[0]) ? describeField(field, whole) : field[0]))
      .join(', ')}`,
    shorthands.length > 0 && `terms: ${shorthands.map(describeShorthand).join('; ')}`,
  ];
  return lines.filter(Boolean).join('\n ');
}

function traits(subject: Subject): string[] {
  return [
    { dataset: 'dataset', resource: 'list', report: 'report (takes only scope, show and window)' }[subject.kind],
    ...(subject.scope ? [] : ['no scope']),
    ...(takesWindow(subject) ? [] : ['no window']),
  ];
}

function describeMeasure([name, measure]: [string, Measure]): string {
  return name + gloss(name, measure) + (measure.unit === 'count' ? '' : `:${measure.unit}`);
}

function describeField([name, field]: [string, Field], whole: boolean): string {
  const { type = 'text', unit = 'count', values, open } = field;
  const kind = type === 'text' ? '' : `:${unit === 'count' ? type : unit}`;
  const named = Object.entries(values ?? {});
  if (named.length === 0) return name + gloss(name, field) + kind;

  const isCut = !whole && named.length > MAX_VALUES;
  const shown = isCut
    ? named.slice(0, EXAMPLE_VALUES).map(([value, words]) => value + gloss(value, words))
    : named.map(([value, words]) => value + (whole ? gloss(value, words) : ''));
  return `${name}${gloss(name, field)}${kind}=${[...shown, ...(isCut || open ? ['…'] : [])].join('|')}`;
}

function describeShorthand(shorthand: Shorthand): string {
  return `${label(shorthand, 'en')} ${JSON.stringify(shorthand.means)}`;
}

/** Gives a part's label in brackets, unless its name already holds every word of the label. */
function gloss(name: string, words: Words): string {
  const said = label(words, 'en');
  const spelling = name.toLowerCase().replaceAll(/[^a-z\d]/g, '');
  const stems = said.toLowerCase().match(/[a-z\d]+?(?=s?\b)/g) ?? [];
  return stems.every((stem) => spelling.includes(stem)) ? '' : ` (${said})`;
}
