import type { Phrase } from '#libs/base';
import { cardsReply } from '#libs/changes';
import type { SourceCall, Card, Evidence } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { currentCard, writeResponses, type StoredPlan } from '../plan.ts';
import type { PlanStore } from '../storage/store.ts';
import type { TimedStore } from '../timed/store.ts';
import { amendmentsFrom } from './amendments.ts';

/** A phase has 1,000 update numbers, so progress counts in at most this many marks, and not always in steps. */
const PROGRESS_MARKS = 499;

/**
 * Replies with the current state of a plan. The reply is built from stored data alone, so it is safe to repeat after a
 * crash. `notice` says why a decision was ignored, or what an approved plan is waiting for.
 */
export type Report = (plan: StoredPlan, notice?: Phrase) => Promise<void>;

interface ReportingDeps extends Pick<Service, 'reply' | 'bus' | 'now'> {
  store: PlanStore;
  timed: TimedStore;
}

export function createReporter(deps: ReportingDeps): Report {
  return (plan, notice) => report(deps, plan, notice);
}

async function report(
  { store, timed, reply, bus, now }: ReportingDeps,
  plan: StoredPlan,
  notice?: Phrase,
): Promise<void> {
  const { request, round, provenance, attempts } = plan;
  const card = currentCard(plan);
  const cards = [...(await store.readRounds(request.id, round - 1)).map(currentCard), card];
  const evidence = evidenceWithWrites(plan, card, notice);
  const body = { ...cardsReply(cards, request), route: provenance.route, recipe: provenance.recipe, evidence };

  if (card.state === 'pending') {
    const denials = notice ? await store.countDenial(card.id) : 0;
    return reply(request, { ...body, stage: { phase: 'pending', round, update: denials } });
  }
  if (card.state === 'applying') {
    const finished = attempts.filter((attempt) => attempt && attempt.state !== 'sending').length;
    // Each mark gets two update numbers: one for a reply without a notice, and the next for a reply with one.
    const progress = 2 * Math.ceil(finished * Math.min(1, PROGRESS_MARKS / attempts.length)) + (notice ? 1 : 0);
    return reply(request, { ...body, stage: { phase: 'applying', round, update: progress } });
  }

  const amends = request.revisits && round === 1 ? await amendmentsFrom({ store, timed }, plan, card) : undefined;
  if (card.state === 'applied' && provenance.journal) {
    // A program made this plan, and the query service now replays that program. The outcome is reported first, in case
    // the query service is down.
    await reply(request, { ...body, amends, status: 'working', stage: { phase: 'replaying', round } });
    const applied = {
      request,
      round,
      cards,
      at: new Date(now()).toISOString(),
      responses: writeResponses(plan),
    };
    await bus.publish('applied', card.id, { ...applied, provenance: { ...provenance, evidence } });
  } else {
    await reply(request, { ...body, amends, stage: { phase: 'settled', round } });
  }
  await store.close(card.id, card.person);
}

/** The evidence from planning, with a call added for each write that was tried. */
function evidenceWithWrites(
  { request, provenance, steps }: StoredPlan,
  card: Card,
  notice: Phrase | undefined,
): Evidence {
  const { calls, notices } = provenance.evidence;
  const writes = steps.flatMap(({ source, instance, action, undoes }, index): SourceCall[] => {
    const state = card.steps[index]?.state;
    if (state !== 'applied' && state !== 'failed' && state !== 'unknown') return [];
    return [
      {
        source,
        instance,
        summary: undoes ? `undo ${action}` : action,
        outcome: state === 'applied' ? 'ok' : 'failed',
        ms: 0,
      },
    ];
  });
  return {
    ...provenance.evidence,
    calls: [...calls, ...writes],
    notices: notice ? [notice[request.language], ...notices] : notices,
  };
}
