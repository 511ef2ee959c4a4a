import {
  cardFacts,
  cardHash,
  cardHeadline,
  objectionTo,
  offersOf,
  outcomeName,
  stepLines,
  stepTitle,
  undoneOf,
} from '#libs/approvals';
import type { Policy } from '#libs/config';
import type { Locale } from '#libs/language';
import { isFinal, type Asker, type Card, type Reply, type Status, type StepState } from '#libs/messages';
import { formatInstant } from '#libs/time';
import type { CardView, ChangeView, Tone } from './views.ts';

export interface Viewer extends Locale {
  asker: Asker;
  policy: Policy;
}

const TONES: Partial<Record<Status | StepState | Card['state'], Tone>> = {
  pending: 'waiting',
  applying: 'waiting',
  working: 'waiting',
  awaiting_approval: 'waiting',
  applied: 'good',
  partly_applied: 'warn',
  unknown: 'warn',
  failed: 'bad',
};

/** Holds the cards alone, and none of the data behind them, so any approver may see it. */
export function changeView(reply: Reply, viewer: Viewer): ChangeView {
  const { request, status, cards = [] } = reply;
  const offers = offersOf(cards);
  return {
    id: request.id,
    at: formatInstant(request.asOf, viewer.timezone),
    words: cards[0]?.words ?? '',
    requester: request.asker.id,
    status: outcomeName(reply, viewer.language),
    tone: undoneOf(cards) ? 'neutral' : (TONES[status] ?? 'neutral'),
    cards: cards.map((card) => cardView(card, viewer)),
    // While the program goes on after a round, another card may follow.
    offers: (['undo', 'resume'] as const).filter((to) => isFinal(reply) && offers[to]),
  };
}

function cardView(card: Card, viewer: Viewer): CardView {
  const { language, asker: decider, policy } = viewer;
  const isPending = card.state === 'pending';
  return {
    id: card.id,
    headline: cardHeadline(card, language),
    tone: isPending && card.highRisk ? 'warn' : (TONES[card.state] ?? 'neutral'),
    facts: cardFacts(card, viewer),
    warnings: card.warnings.map((warning) => warning[language]),
    steps: card.steps.map((step, index) => ({
      title: stepTitle(step, index, language),
      action: step.action,
      tone: TONES[step.state] ?? 'neutral',
      ...stepLines(step, language),
    })),
    open: isPending
      ? {
          hash: cardHash(card),
          expiresAt: card.expiresAt,
          objection: objectionTo({ verdict: 'approve', decider }, card, policy)?.[language],
          canReject: !objectionTo({ verdict: 'reject', decider }, card, policy),
        }
      : undefined,
  };
}
