import { randomUUID } from 'node:crypto';
import { clipBetweenValues, type Phrase } from '#libs/base';
import {
  APPLY_WITHIN_MS,
  ASKER_REVOKED,
  cardHash,
  FROZEN,
  FROZEN_KEY,
  isApprover,
  whyMayNotDecide,
  openClicks,
  openRevocations,
} from '#libs/changes';
import {
  emptyEvidence,
  replyTo,
  textReply,
  requestText,
  type Card,
  type Decision,
  type Reply,
  type Request,
  type Sign,
} from '#libs/messages';
import type { Service } from '#libs/runtime';
import { WORKING } from './intake.ts';
import type { Ledger } from './ledger.ts';
import { isInChannel } from './privacy.ts';
import type { Results } from './results.ts';
import { placeOf, revisitOnce } from './revisits.ts';
import type { Click, Clicker, Desk, Heard } from './surface.ts';

const QUOTED_CHARS = 500;

const UNKNOWN = {
  en: 'There is no such plan. Plans are kept for 7 days.',
  ko: '그런 계획이 없습니다. 계획은 7일간 보관됩니다.',
};
const OTHER_CARD = {
  en: 'That card is not the one on record, so nothing was decided.',
  ko: '기록된 카드와 내용이 달라 아무것도 결정하지 않았습니다.',
};
const UNHEARD = {
  inTime: {
    en: `Your decision is recorded, but the approval service has not taken it up yet and may be down. It counts if the service is back within ${APPLY_WITHIN_MS / 60_000} minutes, so there is no need to decide again.`,
    ko: `결정은 기록했지만 승인 서비스가 아직 처리하지 않았으며, 멈춰 있을 수 있습니다. ${APPLY_WITHIN_MS / 60_000}분 안에 서비스가 복구되면 반영되므로 다시 결정하지 않아도 됩니다.`,
  },
  late: {
    en: 'The deadline of this card has passed, so your decision does not count. The card still looks open because the approval service may be down.',
    ko: '이 카드는 승인 기한이 지나 결정이 반영되지 않습니다. 승인 서비스가 멈춰 있어 아직 열린 것처럼 보일 수 있습니다.',
  },
};
const REVISITS = {
  undo: { en: 'Undo', ko: '되돌리기' },
  resume: { en: 'Plan the rest again', ko: '남은 작업 다시 계획' },
};

const decidedFirst = (by: string, verdict: Click['verdict']): Phrase =>
  ({
    approve: {
      en: `${by} approved this first, and the first decision stands, so yours was not recorded. A freeze keeps the change from being sent.`,
      ko: `${by}의 승인이 먼저 기록되어 이번 결정은 반영하지 않았습니다. 변경을 동결하면 전송을 막을 수 있습니다.`,
    },
    reject: {
      en: `${by} rejected this first, and the first decision stands, so yours was not recorded.`,
      ko: `${by}의 거부가 먼저 기록되어 이번 결정은 반영하지 않았습니다.`,
    },
  })[verdict];

type Revisits = NonNullable<Request['revisits']>;
type Denial = Pick<Extract<Heard, { kind: 'denied' }>, 'why' | 'reason'>;

/** Checks a click so that its author hears at once. The approval service checks everything again. */
export function createDesk(service: Service, results: Results, ledger: Ledger, sign: Sign): Desk {
  const { bus, redis, policy } = service;
  const clicks = openClicks(redis);

  async function denialOf(click: Click, card: Card, { asker, asOf }: Request): Promise<Denial | undefined> {
    const objection = whyMayNotDecide(click, card, policy);
    if (objection) return { why: 'rights', reason: objection };
    if (card.state !== 'pending') return undefined;
    if (click.hash !== undefined && click.hash !== cardHash(card)) return { why: 'conflict', reason: OTHER_CARD };
    if (click.verdict === 'reject') return undefined;
    const [isFrozen, isRevoked] = await Promise.all([
      redis.exists(FROZEN_KEY),
      openRevocations(redis).isRevoked(asker.id, 'ask', asOf),
    ]);
    if (isRevoked) return { why: 'conflict', reason: ASKER_REVOKED };
    return isFrozen ? { why: 'conflict', reason: FROZEN } : undefined;
  }

  function recordUncounted(
    { planId, verdict, decider }: Click,
    card: Card,
    request: Request,
    why: Phrase,
  ): Promise<void> {
    const trail = service.trail({ ...request, asker: decider });
    trail.add('decision', { planId, verdict, counted: false, requester: card.requester, reason: why.en });
    return trail.flush();
  }

  async function send(decision: Decision): Promise<void> {
    await bus.publish('decided', decision.id, decision).catch(async (error: unknown) => {
      await clicks.forget(decision);
      throw error;
    });
  }

  /** A change stays open to its author when someone else has planned it again. */
  async function mayRevisit(clicker: Clicker, reply: Reply): Promise<boolean> {
    if (isApprover(clicker.asker, policy)) return true;
    return [reply, ...(await ledger.resumedBy(reply))].some(({ request }) => sharesConversation(clicker, request));
  }

  async function openRevisit(clicker: Clicker, revisits: Revisits, earlier: Request): Promise<void> {
    const { id, asOf, asker, origin, conversation, timezone = earlier.timezone } = clicker;
    const { language } = earlier;
    const input = {
      text: `${REVISITS[revisits.to][language]}: ${clipBetweenValues(requestText(earlier), QUOTED_CHARS)}`,
    };
    const request = sign('request', { id, asOf, asker, origin, conversation, language, timezone, input, revisits });
    const trail = service.trail(request);
    trail.add('question', { revisits }, 'asked');
    const provenance = { evidence: emptyEvidence(asOf), unfinished: false };
    await Promise.all([bus.publish('proposed', `${id}:1`, { request, round: 1, provenance }), trail.flush()]);
    await results.store(replyTo(request, textReply('working', WORKING, request)));
  }

  return {
    async decide(click) {
      const { planId, verdict, decider } = click;
      const seen = await ledger.byPlan(planId);
      const card = seen?.cards?.find(({ id }) => id === planId);
      if (!seen || !card) return { kind: 'denied', why: 'unknown', reason: UNKNOWN, language: 'en' };

      const denial = await denialOf(click, card, seen.request);
      if (denial) {
        await recordUncounted(click, card, seen.request, denial.reason);
        return { kind: 'denied', ...denial, language: seen.request.language };
      }
      if (card.state !== 'pending') return { kind: 'settled', seen };

      const at = new Date().toISOString();
      const isInTime = Date.parse(at) < Date.parse(card.expiresAt);
      const decision = sign('decision', { id: randomUUID(), planId, hash: cardHash(card), verdict, decider, at });
      const first = isInTime ? await clicks.register(decision) : await clicks.first(planId);
      if (first && first.verdict !== verdict) {
        const reason = decidedFirst(first.by, first.verdict);
        await recordUncounted(click, card, seen.request, reason);
        return { kind: 'sent', seen, whyUnheard: async () => reason[seen.request.language] };
      }
      await send(decision);
      // Only now: a mark with no message behind it would keep the plan open.
      if (isInTime) await clicks.markSent(decision);
      const word = UNHEARD[isInTime ? 'inTime' : 'late'][seen.request.language];
      return { kind: 'sent', seen, whyUnheard: async () => ((await clicks.isHeard(decision)) ? undefined : word) };
    },

    async revisit(clicker, revisits) {
      const earlier = await results.summary(revisits.id);
      if (!earlier || !(await mayRevisit(clicker, earlier))) return undefined;
      if (await results.has(clicker.id)) return clicker.id;
      return revisitOnce({ redis, results }, clicker, revisits, () => openRevisit(clicker, revisits, earlier.request));
    },

    async deny(clicker, target, reason) {
      const planId = 'planId' in target ? target.planId : undefined;
      const id = 'planId' in target ? (await ledger.byPlan(target.planId))?.request.id : target.requestId;
      const trail = service.trail({ ...clicker, id: id ?? clicker.id });
      trail.add('access_denied', { button: target.to, planId, reason: reason.en }, clicker.id);
      await trail.flush();
    },
  };
}

/** A request belongs to the Slack thread, or the key, that made it. */
function sharesConversation(clicker: Clicker, earlier: Request): boolean {
  const { origin, asker } = clicker;
  if (origin.surface !== 'slack') return earlier.conversation.startsWith(placeOf(clicker));
  // The card of a private reply is in its requester's direct messages.
  return placeOf(clicker) === placeOf(earlier) || (!isInChannel(origin) && asker.id === earlier.asker.id);
}
