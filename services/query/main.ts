import { availableParallelism } from 'node:os';
import { givenUpReply, internalFault, type Classified } from '#libs/messages';
import { connectModel } from '#libs/model';
import type { Running, Service } from '#libs/runtime';
import { createSandbox } from '#libs/sandbox';
import { openExamples, openRecipeStore, readTeam } from '#libs/team';
import { attend } from './attend.ts';
import { answerByCode } from './by-code.ts';
import { answerByModel } from './by-model.ts';
import { answerByRecipe } from './by-recipe.ts';
import type { Workshop } from './inquiry.ts';
import { cutShort, replay } from './replay.ts';
import { sharedFairly } from './shares.ts';
import { connectSources } from './sources.ts';

export async function start(service: Service): Promise<Running> {
  const { bus, redis, log } = service;
  const team = readTeam(service.env);
  const sandbox = createSandbox({
    size: Math.max(4, availableParallelism()),
    log,
    onKill: service.metrics.sandboxKill,
  });
  const workshop: Workshop = {
    service,
    sandbox,
    sources: await connectSources(service),
    askModel: connectModel(service),
    notes: team.notes,
    recipeStore: openRecipeStore(redis, service.sealer('team'), team.recipes),
    examples: openExamples(redis, service.sealer('team')),
  };
  const giveUp = ({ request }: Classified): Promise<void> => service.reply(request, givenUpReply(request));

  bus.consume(
    'recipes',
    sharedFairly(service, {
      concurrency: 256,
      handle: (classified, { signal }) => attend(workshop, classified, signal, answerByRecipe),
      giveUp,
    }),
  );
  bus.consume(
    'programs',
    sharedFairly(service, {
      concurrency: service.settings.OPSGATE_MODEL_CONCURRENCY,
      // Each attempt may cost model calls.
      attempts: 3,
      handle: (classified, { signal }) =>
        attend(workshop, classified, signal, 'code' in classified.request.input ? answerByCode : answerByModel),
      giveUp,
    }),
  );
  bus.consume('applied', {
    concurrency: 16,
    handle: (applied, { signal }) => replay(workshop, applied, signal),
    giveUp: (applied) => service.reply(applied.request, cutShort(applied, internalFault(applied.request))),
  });
  return { stop: () => sandbox.close() };
}
