import type { Phrase } from '#libs/base';
import { cardsReply } from '#libs/changes';
import type { Call, Card, Evidence } from '#libs/messages';
import { amendmentsFrom } from './amendments.ts';
import type { Office } from './office.ts';
import { cardOf, responsesOf, type Dossier } from './plan.ts';

/**
 * Tells the thread where a plan stands, from what is stored alone, so it can be said again after a crash.
 * `notice` says why a click did nothing, or what an approved plan is waiting for.
 */
export async function report({ service, store }: Office, dossier: Dossier, notice?: Phrase): Promise<void> {
  const { request, round, provenance, attempts } = dossier;
  const card = cardOf(dossier);
  const cards = [...(await store.roundsOf(request.id, round - 1)).map(cardOf), card];
  const evidence = evidenceOf(dossier, card, notice);
  const body = { ...cardsReply(cards, request), route: provenance.route, recipe: provenance.recipe, evidence };

  if (card.state === 'pending') {
    const denials = notice ? await store.countDenial(card.id) : 0;
    return service.reply(request, { ...body, stage: { phase: 'pending', round, update: denials } });
  }
  if (card.state === 'applying') {
    const progress = 2 * attempts.filter((attempt) => attempt && attempt.state !== 'sending').length + (notice ? 1 : 0);
    return service.reply(request, { ...body, stage: { phase: 'applying', round, update: progress } });
  }

  const amends = request.revisits && round === 1 ? await amendmentsFrom(store, request, card) : undefined;
  if (card.state === 'applied' && provenance.journal) {
    // The outcome is told first: it must not depend on query being up.
    await service.reply(request, { ...body, amends, status: 'working', stage: { phase: 'replaying', round } });
    const applied = {
      request,
      round,
      cards,
      at: new Date(service.now()).toISOString(),
      responses: responsesOf(dossier),
    };
    await service.bus.publish('applied', card.id, { ...applied, provenance: { ...provenance, evidence } });
  } else {
    await service.reply(request, { ...body, amends, stage: { phase: 'settled', round } });
  }
  await store.close(card.id, card.person);
}

function evidenceOf({ request, provenance, steps }: Dossier, card: Card, notice: Phrase | undefined): Evidence {
  const { calls, notices } = provenance.evidence;
  const writes = steps.flatMap(({ source, instance, action, undoes }, index): Call[] => {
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
