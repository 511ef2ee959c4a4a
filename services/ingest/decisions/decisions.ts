// Handles what people do with a card, from any interface: approve, reject, stop, undo, resume or extend. A click is checked
// here, so that the person learns of a refusal at once, and is then signed. The approval service checks it again.
import { randomUUID } from 'node:crypto';
import { type Language, type Phrase } from '#libs/base';
import {
  APPLY_WITHIN_MS,
  ASKER_REVOKED,
  cardHash,
  FROZEN,
  whyMayNotDecide,
  openClicks,
  openRevocations,
} from '#libs/changes';
import { type Card, type Decision, type Reply, type Request, type Revisit } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { ChangeIndex } from '../results/change-index.ts';
import { isFrozen } from './freeze.ts';
import { createRevisiting, type RevisitingOptions } from './revisiting.ts';
import type { Clicker } from './revisits.ts';

/** A click on Approve, Reject or Stop. `hash` identifies the card that the person saw, if the interface sends it. */
export type Click = Pick<Decision, 'planId' | 'verdict' | 'decider'> & { hash?: string | undefined };

/** A button, and the plan, request or bulletin that it is about. */
type ButtonTarget = { to: string } & ({ planId: string } | { requestId: string } | { bulletinId: string });

/** The result of a click. `seen` is the request's reply at the time of the click. */
export type DecisionResult =
  /** The decision is on the bus. `whyStalled` gives a message for the decider if the card is still unchanged. */
  | { kind: 'sent'; seen: Reply; whyStalled: () => Promise<string | undefined> }
  /** The plan was already decided, or has expired. */
  | { kind: 'settled'; seen: Reply }
  /** The click does not count. Only the decider is told why. */
  | { kind: 'denied'; why: 'unknown' | 'rights' | 'conflict'; reason: Phrase; language: Language };

/** Each method resolves once its message is durably on the bus. */
export interface Decisions {
  decide(click: Click): Promise<DecisionResult>;
  /**
   * Asks to undo, resume or extend an earlier request. Returns the id of the request that will answer with a card or a refusal.
   * Returns undefined when the clicker may not see the earlier request.
   */
  revisit(clicker: Clicker, revisits: Revisit): Promise<string | undefined>;
  /** Records in the audit log a click that the interface itself refused. */
  deny(clicker: Clicker, target: ButtonTarget, reason: Phrase): Promise<void>;
}

interface DecisionsOptions extends RevisitingOptions, Pick<Service, 'now'> {
  changeIndex: Pick<ChangeIndex, 'byPlan'>;
}

const UNKNOWN = {
  en: 'There is no such plan. Plans are kept for 7 days.',
  ko: '그런 계획이 없습니다. 계획은 7일간 보관됩니다.',
};
const OTHER_CARD = {
  en: 'That card is not the one on record, so nothing was decided.',
  ko: '기록된 카드와 내용이 달라 아무것도 결정하지 않았습니다.',
};
const NOT_STARTED = {
  en: 'This plan has not been approved, so there is nothing to stop. Reject it instead.',
  ko: '아직 승인되지 않은 계획이어서 중지할 것이 없습니다. 대신 거부해 주세요.',
};
const STALLED = {
  stop: {
    en: 'Your stop is recorded, but the approval service has not taken it up yet. To be sure that nothing more is sent, freeze changes.',
    ko: '중지 요청은 기록했지만 승인 서비스가 아직 처리하지 않았습니다. 더 보내지 않도록 확실히 하려면 변경을 동결하세요.',
  },
  inTime: {
    en: `Your decision is recorded, but the approval service has not taken it up yet and may be down. It counts if the service is back within ${APPLY_WITHIN_MS / 60_000} minutes, so there is no need to decide again.`,
    ko: `결정은 기록했지만 승인 서비스가 아직 처리하지 않았으며, 멈춰 있을 수 있습니다. ${APPLY_WITHIN_MS / 60_000}분 안에 서비스가 복구되면 반영되므로 다시 결정하지 않아도 됩니다.`,
  },
  late: {
    en: 'The deadline of this card has passed, so your decision does not count. The card still looks open because the approval service may be down.',
    ko: '이 카드는 승인 기한이 지나 결정이 반영되지 않습니다. 승인 서비스가 멈춰 있어 아직 열린 것처럼 보일 수 있습니다.',
  },
};

const decidedFirst = (by: string, verdict: Click['verdict']): Phrase =>
  verdict === 'approve'
    ? {
        en: `${by} approved this first, and the first decision stands, so yours was not recorded. A freeze keeps the change from being sent.`,
        ko: `${by}의 승인이 먼저 기록되어 이번 결정은 반영하지 않았습니다. 변경을 동결하면 전송을 막을 수 있습니다.`,
      }
    : {
        en: `${by} rejected this first, and the first decision stands, so yours was not recorded.`,
        ko: `${by}의 거부가 먼저 기록되어 이번 결정은 반영하지 않았습니다.`,
      };

type Denial = Pick<Extract<DecisionResult, { kind: 'denied' }>, 'why' | 'reason'>;

export function createDecisions(options: DecisionsOptions): Decisions {
  const { bus, redis, policy, now, changeIndex, sign } = options;
  const clicks = openClicks(redis);

  async function checkClick(click: Click, card: Card, { asker, asOf }: Request): Promise<Denial | undefined> {
    const objection = whyMayNotDecide(click, card, policy, now());
    if (objection) return { why: 'rights', reason: objection };
    if (card.state !== 'pending') return undefined;
    if (click.verdict === 'stop')
      return (await clicks.first(card.id))?.verdict === 'approve'
        ? undefined
        : { why: 'conflict', reason: NOT_STARTED };
    if (click.hash !== undefined && click.hash !== cardHash(card)) return { why: 'conflict', reason: OTHER_CARD };
    if (click.verdict === 'reject') return undefined;
    const [frozen, isRevoked] = await Promise.all([
      isFrozen(redis),
      openRevocations(redis).isRevoked(asker.id, 'ask', asOf),
    ]);
    if (isRevoked) return { why: 'conflict', reason: ASKER_REVOKED };
    return frozen ? { why: 'conflict', reason: FROZEN } : undefined;
  }

  function recordUncounted(
    { planId, verdict, decider }: Click,
    card: Card,
    request: Request,
    why: Phrase,
  ): Promise<void> {
    const trail = options.trail({ ...request, asker: decider });
    trail.add('decision', { planId, verdict, counted: false, requester: card.requester, reason: why.en });
    return trail.flush();
  }

  async function stop({ planId, verdict, decider }: Click, card: Card, seen: Reply): Promise<DecisionResult> {
    if (card.state !== 'applying' && card.state !== 'pending') return { kind: 'settled', seen };
    const at = new Date(now()).toISOString();
    const decision = sign('decision', { id: randomUUID(), planId, hash: cardHash(card), verdict, decider, at });
    await send(decision);
    const message = STALLED.stop[seen.request.language];
    return { kind: 'sent', seen, whyStalled: async () => ((await clicks.isHeard(decision)) ? undefined : message) };
  }

  async function send(decision: Decision): Promise<void> {
    await bus.publish('decided', decision.id, decision).catch(async (error: unknown) => {
      await clicks.forget(decision);
      throw error;
    });
  }

  return {
    async decide(click) {
      const { planId, verdict, decider } = click;
      const seen = await changeIndex.byPlan(planId);
      const card = seen?.cards?.find(({ id }) => id === planId);
      if (!seen || !card) return { kind: 'denied', why: 'unknown', reason: UNKNOWN, language: 'en' };

      const denial = await checkClick(click, card, seen.request);
      if (denial) {
        await recordUncounted(click, card, seen.request, denial.reason);
        return { kind: 'denied', ...denial, language: seen.request.language };
      }
      if (verdict === 'stop') return stop(click, card, seen);
      if (card.state !== 'pending') return { kind: 'settled', seen };

      const at = new Date(now()).toISOString();
      const isInTime = Date.parse(at) < Date.parse(card.expiresAt);
      const decision = sign('decision', { id: randomUUID(), planId, hash: cardHash(card), verdict, decider, at });
      const first = isInTime ? await clicks.register(decision) : await clicks.first(planId);
      if (first && first.verdict !== verdict) {
        const reason = decidedFirst(first.by, first.verdict);
        await recordUncounted(click, card, seen.request, reason);
        return { kind: 'sent', seen, whyStalled: async () => reason[seen.request.language] };
      }
      await send(decision);
      // The decision is marked as sent only after it is on the bus. A mark with no message would keep the plan from
      // expiring.
      if (isInTime) await clicks.markSent(decision);
      const message = STALLED[isInTime ? 'inTime' : 'late'][seen.request.language];
      return { kind: 'sent', seen, whyStalled: async () => ((await clicks.isHeard(decision)) ? undefined : message) };
    },

    revisit: createRevisiting(options),

    async deny(clicker, target, reason) {
      const planId = 'planId' in target ? target.planId : undefined;
      const requestId = 'requestId' in target ? target.requestId : undefined;
      const id = planId === undefined ? requestId : (await changeIndex.byPlan(planId))?.request.id;
      const trail = options.trail({ ...clicker, id: id ?? clicker.id });
      trail.add('access_denied', { button: target.to, planId, reason: reason.en }, clicker.id);
      await trail.flush();
    },
  };
}
