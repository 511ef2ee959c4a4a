// Says like steps as one: "Set the minimum TLS version of 212 zones to 1.2: 180 from 1.0, 32 from 1.1".
import { clipBetweenValues, counted, isRecord, type Language, type Phrase } from '#libs/base';
import { formatCount, type CardStep } from '#libs/messages';
import { diffLines } from './diff.ts';

/** Fewer like steps than this are shown one by one. */
const MIN_STEPS = 4;
const MAX_NAMES = 5;
/** A field with more values than this is shown by a few examples. */
const MAX_VALUES = { usual: 4, highRisk: 20 };
const MAX_VALUE_CHARS = 120;

/** Steps that do the same to different things, with their indexes in the plan. */
export interface Group {
  indexes: number[];
  steps: [CardStep, ...CardStep[]];
}

/** What a step's title is about: a named thing, such as a record, or else the zone. */
function subjectOf({ title, before, after, zone }: CardStep): { kind: 'name' | 'zone'; name: string } | undefined {
  const state = after ?? before;
  const name = isRecord(state) && typeof state.name === 'string' ? state.name : undefined;
  const isInTitle = (one: string): boolean => title.en.split(/[\s,:]+/).includes(one);
  if (name && isInTitle(name)) return { kind: 'name', name };
  return zone && isInTitle(zone) ? { kind: 'zone', name: zone } : undefined;
}

/** Replaces a name where it stands alone, and not as part of a longer name. The Korean word for zone goes with it. */
const replaceName = (text: string, name: string, by: string): string =>
  text.replace(new RegExp(`(?<![\\w.*-])${RegExp.escape(name)}(?![\\w.-])(?: 존)?`), () => by);

/** Groups the steps, in the order of the plan, with those that are in place last. Steps that differ in risk, time limit or outcome are never together. */
export function groupSteps(steps: CardStep[]): Group[] {
  const byLikeness = Map.groupBy(steps.entries(), ([, step]) => {
    const { action, instance, state, highRisk, irreversible, forMs, impact, title } = step;
    const subject = subjectOf(step);
    const said = subject ? [subject.kind, ...title.en.split(subject.name)] : title.en;
    const risks = [
      highRisk,
      irreversible?.en,
      forMs,
      Boolean(step.extends),
      step.isLifted,
      Boolean(impact?.wide.length),
    ];
    return JSON.stringify([action, instance, state, said, risks]);
  });
  const rank = ({ indexes: [index = 0], steps: [{ state }] }: Group): number =>
    index + (state === 'in_place' ? steps.length : 0);
  return [...byLikeness.values()]
    .flatMap((like) => (like.length < MIN_STEPS ? like.map((one) => [one]) : [like]))
    .map((like) => ({ indexes: like.map(([index]) => index), steps: like.map(([, step]) => step) as Group['steps'] }))
    .sort((a, b) => rank(a) - rank(b));
}

/** Each changed field, as in `- ttl`, with how many steps have each value. The commonest value comes first. */
type Tallies = [field: string, values: [value: string, count: number][]][];

function tallyFields(steps: CardStep[]): Tallies {
  const changes = steps
    .flatMap(({ before, after }) => diffLines(before, after))
    .filter((line) => !line.startsWith(' '))
    .map((line) => /^(. .*?): (.*)$/s.exec(line)?.slice(1) ?? [line.charAt(0), line.slice(2)]);
  return [...Map.groupBy(changes, ([field = '']) => field)].map(([field, all]) => [
    field,
    [...Map.groupBy(all, ([, value = '']) => value)]
      .map(([value, { length }]): [string, number] => [clipBetweenValues(value, MAX_VALUE_CHARS), length])
      .sort(([, a], [, b]) => b - a),
  ]);
}

/** The title and the diff of a group of several steps. */
export function describeGroup({ steps }: Group, language: Language): { title: string; diff: string[] } {
  const subject = subjectOf(steps[0]);
  const names = [...new Set(steps.flatMap((step) => subjectOf(step)?.name ?? []))];
  const zones = [...new Set(steps.flatMap(({ zone }) => zone ?? []))];
  const tallies = tallyFields(steps).filter(([field]) => subject?.kind !== 'name' || field.slice(2) !== 'name');
  const about: [Phrase, string[]][] = [
    [{ en: 'zones', ko: '존' }, zones],
    [{ en: 'names', ko: '이름' }, subject?.kind === 'name' ? names : []],
  ];
  return {
    title: groupTitle(steps, names.length, language) + fromAndTo(tallies, language),
    diff: [
      ...about.flatMap(([label, all]) => (all.length > 0 ? `  ${label[language]}: ${someOf(all, language)}` : [])),
      ...tallies.flatMap(([field, values]) => fieldLines(field, values, steps, language)),
    ],
  };
}

function groupTitle(steps: Group['steps'], names: number, language: Language): string {
  const [subject, title] = [subjectOf(steps[0]), steps[0].title[language]];
  const times = { en: `, ${counted(steps.length, 'step')}`, ko: `, ${formatCount(steps.length)}건` }[language];
  if (!subject || names === 1) return title + times;
  const many = {
    name: { en: `for ${counted(names, 'name')}`, ko: `${formatCount(names)}개 이름의` },
    zone: { en: counted(names, 'zone'), ko: `${formatCount(names)}개 존` },
  }[subject.kind][language];
  return replaceName(title, subject.name, many) + (names < steps.length ? times : '');
}

/** Says what the steps change from and to, if all that they do is to give one field the same value. */
function fromAndTo(tallies: Tallies, language: Language): string {
  const [[oldField, olds] = ['', []], [newField, [to, another]] = ['', []], ...others] = tallies;
  const isOneField = oldField.slice(1) === newField.slice(1) && others.length === 0;
  if (!isOneField || !to || another || olds.length > MAX_VALUES.usual) return '';
  return {
    en: ` to ${to[0]}: ${olds.map(([from, count]) => `${formatCount(count)} from ${from}`).join(', ')}`,
    ko: `: ${olds.map(([from, count]) => `${from} → ${to[0]} ${formatCount(count)}건`).join(', ')}`,
  }[language];
}

function fieldLines(field: string, values: Tallies[number][1], steps: Group['steps'], language: Language): string[] {
  const label = field.length > 1 ? `${field}:` : field;
  if (values.length <= MAX_VALUES[steps[0].highRisk ? 'highRisk' : 'usual'])
    return values.map(
      ([value, count]) => `${label} ${value}${count < steps.length ? ` (×${formatCount(count)})` : ''}`,
    );
  const examples = values
    .slice(0, 2)
    .map(([value]) => value)
    .join(', ');
  const count = formatCount(values.length);
  return [`${label} ${{ en: `${count} values, such as ${examples}`, ko: `${examples} 등 ${count}가지` }[language]}`];
}

function someOf(names: string[], language: Language): string {
  const more = formatCount(names.length - MAX_NAMES);
  const rest = names.length > MAX_NAMES ? { en: ` and ${more} more`, ko: ` 외 ${more}개` }[language] : '';
  return names.slice(0, MAX_NAMES).join(', ') + rest;
}
