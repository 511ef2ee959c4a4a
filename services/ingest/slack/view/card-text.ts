import { clip, counted, type Language, type Phrase } from '#libs/base';
import { aboutSteps, cardFacts, cardHeadline, cardLines, cardWarnings, stepLines, stepTitle } from '#libs/changes';
import type { Card, CardStep, Reply } from '#libs/messages';
import { factLines, footerWithoutBasis } from './text.ts';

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
  steps: { title: string; diff: string; remarks: string[] }[];
  warnings: string[];
  footer: string[];
}

/** How much of a long plan a message shows. */
export interface CardSizes {
  steps: number;
  warnings: number;
  /** The most characters shown of one fact, title, diff or warning. */
  part: number;
}

export function wholeCardText(context: CardContext): CardText {
  const { reply, card, nameOf } = context;
  const { language } = reply.request;
  return {
    headline: `${MARKS[card.state]} ${cardHeadline(card, language)}`,
    facts: cardFacts(card, reply.request, nameOf),
    steps: card.steps.map((step, index) => {
      const { diff, remarks } = stepLines(step, language, card);
      return { title: stepTitle(step, index, language), diff: diff.join('\n'), remarks };
    }),
    warnings: [...cardWarnings(card, language), ...cardNotices(context)],
    // The footer leaves out `evidence.basis`, because those lines quote SQL, and a card is copied to people who may not
    // be granted that source.
    footer: isLatest(context) ? footerWithoutBasis(reply) : [],
  };
}

/** Shortens a card. It keeps failed, unknown and high-risk steps first, and gathers the warnings of every step. */
export function shortCardText(context: CardContext, sizes: CardSizes): CardText {
  const { card, reply } = context;
  const { language } = reply.request;
  const whole = wholeCardText(context);
  const fit = (text: string): string => clip(text, sizes.part);
  const chosen = new Set(card.steps.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, sizes.steps));
  const isChosen = card.steps.map((step) => chosen.has(step));

  const risky = card.steps.flatMap(({ highRisk }, index) => (highRisk ? [index + 1] : []));
  const highRisk = risky.length > 0 ? [aboutSteps(risky, { en: 'high risk', ko: '고위험' }[language], language)] : [];
  const warnings = [...whole.warnings, ...gatheredRemarks(whole.steps, language)];
  const more = warnings.length - sizes.warnings;
  const unshown = {
    en: `${counted(more, 'more warning')} did not fit: read the full plan.`,
    ko: `경고 ${more}건은 표시하지 못했습니다. 전체 계획에서 확인하세요.`,
  };
  return {
    ...whole,
    facts: whole.facts.map(({ label, value }) => ({ label, value: fit(value) })),
    steps: whole.steps
      .filter((_, index) => isChosen[index])
      .map(({ title, diff }) => ({ title: fit(title), diff: fit(diff), remarks: [] })),
    warnings: [...highRisk, ...warnings.slice(0, sizes.warnings).map(fit), ...(more > 0 ? [unshown[language]] : [])],
  };
}

/** Returns the whole card as plain text, with nothing cut. */
export function planText(context: CardContext): string {
  const { headline, facts } = wholeCardText(context);
  return [
    headline,
    factLines(facts),
    '',
    ...cardLines(context.card, context.reply.request.language),
    ...cardNotices(context).map((notice) => `! ${notice}`),
  ].join('\n');
}

export function isLatest({ reply, card }: CardContext): boolean {
  return card.id === reply.cards?.at(-1)?.id;
}

function cardNotices(context: CardContext): string[] {
  return isLatest(context) ? context.reply.evidence.notices : [];
}

function urgency({ state, highRisk }: CardStep): number {
  return state === 'failed' || state === 'unknown' ? 2 : Number(highRisk);
}

/** Lists each distinct remark once, with the numbers of the steps that it is about. */
function gatheredRemarks(steps: CardText['steps'], language: Language): string[] {
  const all = steps.flatMap(({ remarks }, index) => remarks.map((remark) => ({ remark, number: index + 1 })));
  return [...Map.groupBy(all, ({ remark }) => remark)].map(([remark, uses]) => {
    const numbers = uses.map(({ number }) => number);
    return aboutSteps(numbers, remark, language);
  });
}
