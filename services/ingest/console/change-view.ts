import type { Redis } from 'ioredis';
import { formatInstant, type Locale } from '#libs/base';
import {
  APPLY_WITHIN_MS,
  ASKER_REVOKED,
  cardFacts,
  cardHash,
  cardHeadline,
  groupedBody,
  isLarge,
  whyMayNotDecide,
  isEnding,
  nextActions,
  openClicks,
  openRevocations,
  outcomeName,
  laterOutcome,
  wholeBody,
} from '#libs/changes';
import type { Policy } from '#libs/config';
import { isFinal, type Asker, type Card, type Notice, type Reply, type Status, type StepState } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { maySeeCalls } from '../replies/private-replies.ts';
import type { CardView, ChangeView, Tone } from './views.ts';

export interface Viewer extends Locale {
  asker: Asker;
  policy: Policy;
}

type Decided = Awaited<ReturnType<ReturnType<typeof openClicks>['first']>>;

/** Facts about a pending card that are not in its stored reply. */
interface PendingState {
  decided?: Decided;
  /** Whether the approval service is late in acting on the decision. */
  isStalled?: boolean | undefined;
  isAskerRevoked?: boolean;
}

const DECIDED = { en: 'Decided, and not yet carried out.', ko: '결정되었으며, 아직 처리되지 않았습니다.' };

const TONES: Partial<Record<Status | StepState | Card['state'] | NonNullable<ReturnType<typeof laterOutcome>>, Tone>> =
  {
    pending: 'waiting',
    applying: 'waiting',
    working: 'waiting',
    awaiting_approval: 'waiting',
    applied: 'good',
    applied_later: 'good',
    partly_applied: 'warn',
    partly_applied_later: 'warn',
    unknown: 'warn',
    failed: 'bad',
  };

const NOTICE_TONES: Partial<Record<Notice['kind'], Tone>> = { ending: 'waiting', lifted: 'good', not_lifted: 'bad' };

/**
 * Builds the view of a change. It holds no data from a source that the viewer is not granted, so any approver may see
 * it.
 */
export async function changeView(
  reply: Reply,
  viewer: Viewer,
  { env, redis, now, timings }: Pick<Service, 'env' | 'redis' | 'now' | 'timings'>,
): Promise<ChangeView> {
  const { request, status, evidence, cards = [], notices = [] } = reply;
  const offers = { ...nextActions(cards), extend: isEnding(reply) };
  const seesData = maySeeCalls(viewer.asker, reply);
  // The page shows the banner already.
  const remarks = evidence.notices.filter((notice) => notice !== env.OPSGATE_BANNER);
  const pending = cards.find(({ state }) => state === 'pending');
  const pendingState = pending && (await readPendingState(pending, reply, redis, now() - timings.ingest.stalledCardMs));
  return {
    id: request.id,
    at: formatInstant(request.asOf, viewer.timezone),
    words: cards[0]?.words ?? '',
    requester: request.asker.id,
    status: outcomeName(reply, viewer.language),
    tone: TONES[laterOutcome(cards) ?? status] ?? 'neutral',
    notices: (status === 'working' || status === 'awaiting_approval') && seesData ? remarks : [],
    cards: cards.map((card) => cardView(card, viewer, now(), card === pending ? pendingState : undefined)),
    news: notices
      .filter(({ kind }) => kind !== 'effect' || seesData)
      .map(({ at, kind, text }) => ({
        at: formatInstant(at, viewer.timezone),
        text: text[viewer.language],
        tone: NOTICE_TONES[kind] ?? 'neutral',
      })),
    // Nothing is offered while the program is still running after a round, because another card may follow.
    offers: (['undo', 'resume', 'extend'] as const).filter((to) => isFinal(reply) && offers[to]),
  };
}

async function readPendingState(
  card: Card,
  { request }: Reply,
  redis: Redis,
  stalledBefore: number,
): Promise<PendingState> {
  const [decided, isAskerRevoked] = await Promise.all([
    openClicks(redis).first(card.id),
    openRevocations(redis).isRevoked(request.asker.id, 'ask', request.asOf),
  ]);
  return { decided, isAskerRevoked, isStalled: decided && Date.parse(decided.at) <= stalledBefore };
}

function cardView(
  card: Card,
  viewer: Viewer,
  now: number,
  { decided, isStalled = false, isAskerRevoked }: PendingState = {},
): CardView {
  const { language, asker: decider, policy } = viewer;
  const isPending = card.state === 'pending';
  const objection = isAskerRevoked
    ? ASKER_REVOKED
    : whyMayNotDecide({ verdict: 'approve', decider }, card, policy, now);
  const { entries, warnings } = (isLarge(card) ? groupedBody : wholeBody)(card, language);
  return {
    id: card.id,
    headline: decided ? DECIDED[language] : cardHeadline(card, language),
    tone: isPending && card.highRisk ? 'warn' : (TONES[laterOutcome([card]) ?? card.state] ?? 'neutral'),
    facts: cardFacts(card, viewer),
    warnings,
    steps: entries.map(({ state, highRisk: _risk, ...entry }) => ({ ...entry, tone: TONES[state] ?? 'neutral' })),
    isGrouped: isLarge(card),
    progress: card.state === 'applying' && isLarge(card) ? progressOf(card, viewer, now) : undefined,
    recorded: decided && recordedNote(decided, isStalled, viewer),
    open:
      isPending && !decided
        ? {
            hash: cardHash(card),
            expiresAt: card.expiresAt,
            objection: objection?.[language],
            canReject: !whyMayNotDecide({ verdict: 'reject', decider }, card, policy, now),
          }
        : undefined,
  };
}

function progressOf(card: Card, { asker: decider, policy }: Viewer, now: number): CardView['progress'] {
  const done = card.steps.filter(({ state }) => state !== 'waiting').length;
  return { done, total: card.steps.length, canStop: !whyMayNotDecide({ verdict: 'stop', decider }, card, policy, now) };
}

function recordedNote(
  { verdict, by }: NonNullable<Decided>,
  isStalled: boolean,
  { language }: Locale,
): CardView['recorded'] {
  const decision = {
    approve: { en: `The approval by ${by} is recorded.`, ko: `${by}의 승인을 기록했습니다.` },
    reject: { en: `The rejection by ${by} is recorded.`, ko: `${by}의 거부를 기록했습니다.` },
  }[verdict === 'approve' ? 'approve' : 'reject'][language];
  if (!isStalled) return { tone: 'waiting', text: decision };
  const minutes = APPLY_WITHIN_MS / 60_000;
  const delay = {
    en: `The approval service has not taken it up yet and may be down. It counts if the service is back within ${minutes} minutes of it, so there is no need to decide again.`,
    ko: `승인 서비스가 아직 처리하지 않았으며, 멈춰 있을 수 있습니다. 결정 후 ${minutes}분 안에 서비스가 복구되면 반영되므로 다시 결정하지 않아도 됩니다.`,
  };
  return { tone: 'warn', text: `${decision} ${delay[language]}` };
}
