// Ready-made cards and replies, for tests that show them with no approval service.
import { requestStatus } from '#libs/changes';
import { replyTo, type Card, type CardStep, type ReplyBody, type Request } from '#libs/messages';

export const phrase = (text: string) => ({ en: text, ko: text });

export function stepOf(name: string, more: Partial<CardStep> = {}): CardStep {
  return {
    action: 'dns:createRecord',
    instance: 'default',
    title: phrase(`Add the record ${name}`),
    before: null,
    after: { name, content: '192.0.2.1' },
    warnings: [],
    highRisk: false,
    state: 'waiting',
    ...more,
  };
}

export function cardOf(more: Partial<Card> = {}): Card {
  return {
    id: 'plan-1',
    kind: 'change',
    requester: 'slack:U0ALICE',
    person: 'u0alice',
    words: 'add www',
    expiresAt: '2026-09-15T03:05:00.000Z',
    highRisk: false,
    needsSecondPerson: false,
    warnings: [],
    steps: [stepOf('www.example.com')],
    state: 'pending',
    ...more,
  };
}

/** The card after U0BOB's decision, with every step in one state. */
export function moved(card: Card, state: Card['state'], stepState: CardStep['state']): Card {
  const decision = state !== 'expired' && { decidedBy: 'slack:U0BOB', decidedAt: '2026-09-15T03:01:00.000Z' };
  return { ...card, ...decision, state, steps: card.steps.map((step) => ({ ...step, state: stepState })) };
}

export function replyWith(request: Request, cards: Card[], more: Partial<ReplyBody> = {}) {
  return replyTo(request, { status: requestStatus(cards), answer: { headline: 'Headline' }, cards, ...more });
}
