// The steps and warnings of a card as text, either step by step or with like steps grouped.
import type { Language, Phrase } from '#libs/base';
import type { Card, CardStep, Reply } from '#libs/messages';
import { cardFacts, cardHeadline, stepMarks } from './card-text.ts';
import { diffLines } from './diff.ts';
import { describeGroup, groupSteps, type Group } from './groups.ts';
import { timeLimit } from './time-limits.ts';
import { mayTakeEffect, sortWarnings, tallyWarnings } from './warnings.ts';

/** One step of a card, or one group of like steps. */
export interface CardEntry extends Pick<CardStep, 'action' | 'state' | 'highRisk'> {
  title: string;
  diff: string[];
  /** How long it lasts, and what it would have met. */
  details: string[];
  /** Its note and its warnings. */
  remarks: string[];
}

export interface CardBody {
  entries: CardEntry[];
  warnings: string[];
}

type Listed = Pick<Card, 'steps' | 'warnings'>;

function stepEntry(step: CardStep, index: number, language: Language, remarks: string[] = []): CardEntry {
  const { action, state, highRisk, before, after } = step;
  const title = `${index + 1}. ${step.title[language]}${stepMarks(step, language)}`;
  return {
    action,
    state,
    highRisk,
    title,
    diff: diffLines(before, after),
    details: detailsOf(step, step.impact?.text, language),
    remarks,
  };
}

function groupEntry(group: Group, language: Language): CardEntry {
  const [first] = group.steps;
  const number = (group.indexes[0] ?? 0) + 1;
  const entry = stepEntry(first, number - 1, language);
  if (group.steps.length === 1) return entry;
  const { title, diff } = describeGroup(group, language);
  const impact = first.impact && {
    en: `For example, step ${number}: ${first.impact.text.en}`,
    ko: `예를 들어 ${number}단계: ${first.impact.text.ko}`,
  };
  return { ...entry, title: title + stepMarks(first, language), diff, details: detailsOf(first, impact, language) };
}

function detailsOf(step: CardStep, impact: Phrase | undefined, language: Language): string[] {
  return mayTakeEffect(step) ? [...timeLimit(step), ...(impact ? [impact] : [])].map((line) => line[language]) : [];
}

/** Every step and warning, with nothing cut. */
export function wholeBody(card: Listed, language: Language): CardBody {
  const { ofSteps, ofCard } = sortWarnings(card, language);
  return {
    entries: card.steps.map((step, index) => stepEntry(step, index, language, ofSteps[index])),
    warnings: ofCard,
  };
}

/** Like steps as one entry, and like warnings as one line. Whoever shows this must also offer `planFile`. */
export function groupedBody(card: Listed & Pick<Card, 'state'>, language: Language): CardBody {
  // The groups stay as they were approved until the plan ends, so that its Stop button does not move.
  const isGoing = ({ state }: CardStep): boolean => card.state === 'applying' && state === 'applied';
  const steps = card.steps.map((step): CardStep => (isGoing(step) ? { ...step, state: 'waiting' } : step));
  return {
    entries: groupSteps(steps).map((group) => groupEntry(group, language)),
    warnings: tallyWarnings(card, language),
  };
}

export function bodyLines({ entries, warnings }: CardBody): string[] {
  return [
    ...entries.flatMap(({ title, diff, details, remarks }) => [
      title,
      ...[...diff, ...details, ...remarks.map((remark) => `! ${remark}`)].map((line) => `   ${line}`),
    ]),
    ...warnings.map((warning) => `! ${warning}`),
  ];
}

export const cardLines = (card: Listed, language: Language): string[] => bodyLines(wholeBody(card, language));

/** A reply's notices, such as the records that an import leaves out, go with its last card. */
export function cardNotices(card: Card, { cards, evidence }: Reply): string[] {
  return card.id === cards?.at(-1)?.id ? evidence.notices : [];
}

/** The whole of one of a reply's cards as a text file. */
export function planFile(card: Card, reply: Reply, nameOf?: (actor: string) => string): string {
  const locale = reply.request;
  return [
    cardHeadline(card, locale.language),
    ...cardFacts(card, locale, nameOf).map(({ label, value }) => `${label}: ${value}`),
    '',
    ...cardLines(card, locale.language),
    ...cardNotices(card, reply).map((notice) => `! ${notice}`),
  ].join('\n');
}
