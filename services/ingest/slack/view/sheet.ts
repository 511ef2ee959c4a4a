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
export interface Scene {
  reply: Reply;
  card: Card;
  nameOf: (actor: string) => string;
  /** What keeps approvers from deciding it in Slack. */
  obstacles: Phrase[];
}

/** The words of a card. */
export interface Sheet {
  headline: string;
  facts: { label: string; value: string }[];
  steps: { title: string; diff: string; remarks: string[] }[];
  warnings: string[];
  footer: string[];
}

/** How much of a long plan a message shows. */
export interface SheetRoom {
  steps: number;
  warnings: number;
  /** Characters of a fact, title, diff or warning. */
  part: number;
}

export function wholeSheet(scene: Scene): Sheet {
  const { reply, card, nameOf } = scene;
  const { language } = reply.request;
  return {
    headline: `${MARKS[card.state]} ${cardHeadline(card, language)}`,
    facts: cardFacts(card, reply.request, nameOf),
    steps: card.steps.map((step, index) => {
      const { diff, remarks } = stepLines(step, language, card);
      return { title: stepTitle(step, index, language), diff: diff.join('\n'), remarks };
    }),
    warnings: [...cardWarnings(card, language), ...noticesOf(scene)],
    // The basis quotes SQL, and a card is copied to people who may not be granted it.
    footer: isLatest(scene) ? footerWithoutBasis(reply) : [],
  };
}

/** Shows the steps that most need a look, and gathers the warnings of all of them. */
export function shortSheet(scene: Scene, room: SheetRoom): Sheet {
  const { card, reply } = scene;
  const { language } = reply.request;
  const whole = wholeSheet(scene);
  const fit = (text: string): string => clip(text, room.part);
  const chosen = new Set(card.steps.toSorted((a, b) => urgencyOf(b) - urgencyOf(a)).slice(0, room.steps));
  const isChosen = card.steps.map((step) => chosen.has(step));

  const risky = card.steps.flatMap(({ highRisk }, index) => (highRisk ? [index + 1] : []));
  const highRisk = risky.length > 0 ? [aboutSteps(risky, { en: 'high risk', ko: '고위험' }[language], language)] : [];
  const warnings = [...whole.warnings, ...gatheredRemarks(whole.steps, language)];
  const more = warnings.length - room.warnings;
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
    warnings: [...highRisk, ...warnings.slice(0, room.warnings).map(fit), ...(more > 0 ? [unshown[language]] : [])],
  };
}

/** The card with nothing cut. */
export function planText(scene: Scene): string {
  const { headline, facts } = wholeSheet(scene);
  return [
    headline,
    factLines(facts),
    '',
    ...cardLines(scene.card, scene.reply.request.language),
    ...noticesOf(scene).map((notice) => `! ${notice}`),
  ].join('\n');
}

export function isLatest({ reply, card }: Scene): boolean {
  return card.id === reply.cards?.at(-1)?.id;
}

function noticesOf(scene: Scene): string[] {
  return isLatest(scene) ? scene.reply.evidence.notices : [];
}

function urgencyOf({ state, highRisk }: CardStep): number {
  return state === 'failed' || state === 'unknown' ? 2 : Number(highRisk);
}

/** Each different remark once, with the steps that it is about. */
function gatheredRemarks(steps: Sheet['steps'], language: Language): string[] {
  const all = steps.flatMap(({ remarks }, index) => remarks.map((remark) => ({ remark, number: index + 1 })));
  return [...Map.groupBy(all, ({ remark }) => remark)].map(([remark, uses]) => {
    const numbers = uses.map(({ number }) => number);
    return aboutSteps(numbers, remark, language);
  });
}
