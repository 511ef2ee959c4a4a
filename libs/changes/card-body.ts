// The steps and warnings of a card as text, either step by step or with like steps grouped.
import type { Language, Locale } from '#libs/base';
import type { Card, CardStep } from '#libs/messages';
import { cardFacts, cardHeadline, stepMarks } from './card-text.ts';
import { diffLines } from './diff.ts';
import { describeGroup, groupSteps, type Group } from './groups.ts';
import { sortWarnings, tallyWarnings } from './warnings.ts';

/** One step of a card, or one group of like steps. */
export interface CardEntry extends Pick<CardStep, 'action' | 'state' | 'highRisk'> {
  title: string;
  diff: string[];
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
  return { action, state, highRisk, title, diff: diffLines(before, after), remarks };
}

function groupEntry(group: Group, language: Language): CardEntry {
  const [first] = group.steps;
  const entry = stepEntry(first, group.indexes[0] ?? 0, language);
  if (group.steps.length === 1) return entry;
  const { title, diff } = describeGroup(group, language);
  return { ...entry, title: title + stepMarks(first, language), diff };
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
export function groupedBody(card: Listed, language: Language): CardBody {
  return {
    entries: groupSteps(card.steps).map((group) => groupEntry(group, language)),
    warnings: tallyWarnings(card, language),
  };
}

export function bodyLines({ entries, warnings }: CardBody): string[] {
  return [
    ...entries.flatMap(({ title, diff, remarks }) => [
      title,
      ...[...diff, ...remarks.map((remark) => `! ${remark}`)].map((line) => `   ${line}`),
    ]),
    ...warnings.map((warning) => `! ${warning}`),
  ];
}

export const cardLines = (card: Listed, language: Language): string[] => bodyLines(wholeBody(card, language));

/** The whole card as a text file. */
export function planFile(card: Card, locale: Locale, nameOf?: (actor: string) => string): string {
  return [
    cardHeadline(card, locale.language),
    ...cardFacts(card, locale, nameOf).map(({ label, value }) => `${label}: ${value}`),
    '',
    ...cardLines(card, locale.language),
  ].join('\n');
}
