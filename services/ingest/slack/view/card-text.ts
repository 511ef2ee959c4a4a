import { clip, counted, type Phrase } from '#libs/base';
import { aboutSteps, cardFacts, cardHeadline, cardNotices, planFile, urgency, type CardBody } from '#libs/changes';
import type { Card, Reply } from '#libs/messages';
import { footerWithoutBasis } from './text.ts';

const MAX_RISKS_CHARS = 300;

const MARKS: Record<Card['state'], string> = {
  pending: '✋',
  applying: '⏳',
  applied: '✅',
  partly_applied: '⚠️',
  failed: '⚠️',
  rejected: '🚫',
  expired: '⌛',
};

/** One of a reply's cards, as it is to be shown in one place. */
export interface CardContext {
  reply: Reply;
  card: Card;
  nameOf: (actor: string) => string;
  /** The reasons, if any, why approvers cannot approve or reject the card in Slack. */
  obstacles: Phrase[];
  /** The ids of the members and user groups to mention. */
  mentions?: string[];
}

/** The text of a card, before it is laid out as blocks or as plain text. */
export interface CardText {
  headline: string;
  facts: { label: string; value: string }[];
  steps: { title: string; diff: string; details: string[]; remarks: string[] }[];
  warnings: string[];
  footer: string[];
}

/** How much of a long plan a message shows. */
export interface CardSizes {
  /** How many steps, or groups of like steps. */
  steps: number;
  warnings: number;
  /** The most characters shown of one fact, title, diff or warning. */
  part: number;
}

export function cardText(context: CardContext, { entries, warnings }: CardBody): CardText {
  const { reply, card, nameOf } = context;
  return {
    headline: `${MARKS[card.state]} ${cardHeadline(card, reply.request.language)}`,
    facts: cardFacts(card, reply.request, nameOf),
    steps: entries.map(({ title, diff, details, remarks }) => ({ title, diff: diff.join('\n'), details, remarks })),
    warnings: [...warnings, ...cardNotices(card, reply)],
    // The footer leaves out `evidence.basis`, because those lines quote SQL, and a card is copied to people who may not
    // be granted that source.
    footer: isLatest(context) ? footerWithoutBasis(reply) : [],
  };
}

/** Shortens a card whose steps are grouped. It keeps failed, unknown and high-risk steps first. */
export function shortCardText(context: CardContext, grouped: CardBody, sizes: CardSizes): CardText {
  const { card, reply } = context;
  const { language } = reply.request;
  const fit = (text: string): string => clip(text, sizes.part);
  const chosen = new Set(grouped.entries.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, sizes.steps));
  const { facts, steps, warnings, ...rest } = cardText(context, {
    ...grouped,
    entries: grouped.entries.filter((entry) => chosen.has(entry)),
  });

  const isRiskLeftOut = grouped.entries.some((entry) => entry.highRisk && !chosen.has(entry));
  const risky = card.steps.flatMap(({ highRisk }, index) => (highRisk ? [index + 1] : []));
  const highRisk = isRiskLeftOut ? [aboutSteps(risky, { en: 'high risk', ko: '고위험' }[language], language)] : [];
  const more = warnings.length - sizes.warnings;
  const unshown = {
    en: `${counted(more, 'more warning')} did not fit: read the full plan.`,
    ko: `경고 ${more}건은 표시하지 못했습니다. 전체 계획에서 확인하세요.`,
  };
  return {
    ...rest,
    facts: facts.map(({ label, value }) => ({ label, value: fit(value) })),
    steps: steps.map(({ title, diff, details }) => ({
      title: fit(title),
      diff: fit(diff),
      details: details.map(fit),
      remarks: [],
    })),
    warnings: [
      ...highRisk.map((line) => (line.length > MAX_RISKS_CHARS ? manyRisks(risky.length)[language] : line)),
      ...warnings.slice(0, sizes.warnings).map(fit),
      ...(more > 0 ? [unshown[language]] : []),
    ],
  };
}

const manyRisks = (count: number): Phrase => ({
  en: `${counted(count, 'step')} are high risk: read the full plan.`,
  ko: `${count}개 단계가 고위험입니다. 전체 계획에서 확인하세요.`,
});

/** Returns the whole card as plain text, with nothing cut. */
export const planText = ({ card, reply, nameOf }: CardContext): string => planFile(card, reply, nameOf);

export function isLatest({ reply, card }: CardContext): boolean {
  return card.id === reply.cards?.at(-1)?.id;
}
