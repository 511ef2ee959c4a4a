// The query service answers classified requests. It holds the read credentials, and it never writes: a write that a
// recipe or program asks for is proposed to the approval service. Its folders, from the top down:
//   routes/      the ways to an answer: a form, a recipe, a model's or a caller's program, or a replay after an approval.
//   handling/    what every route needs around it: a fair share, a time limit, audit events and the reply.
//   model/       the conversation with a model.
//   program/     running a program in the sandbox, and journaling its calls.
//   briefing/    what a model or an agent is told about the sources.
//   context/     the state of one request while it is answered.
//   presenting/  turning a program's value into an answer.
import { availableParallelism } from 'node:os';
import { openWriteHistory } from '#libs/changes';
import { givenUpError, givenUpReply, type Classified } from '#libs/messages';
import { connectModel } from '#libs/model';
import type { Running, Service } from '#libs/runtime';
import { createSandbox, type Sandbox } from '#libs/sandbox';
import { openChannelRecord, openSignals } from '#libs/signals';
import { openExamples, openRecipeStore, readTeam } from '#libs/team';
import { withFairShare } from './handling/fair-share.ts';
import { handleRequest, type HandlingDeps, type Route } from './handling/handle-request.ts';
import type { ProgramDeps } from './program/run.ts';
import { lookIntoAlert } from './routes/by-alert.ts';
import { answerByCode } from './routes/by-code.ts';
import { answerByForm } from './routes/by-form.ts';
import { answerByModel } from './routes/by-model.ts';
import { answerByRecipe } from './routes/by-recipe.ts';
import { replay, replayFailure } from './routes/replay.ts';
import { connectSources } from './sources.ts';

/** Only tests pass a sandbox. */
export async function start(service: Service, given?: Sandbox): Promise<Running> {
  const { bus, redis, policy, trail, concealer, tokenizer, reply, enqueue, log, now, timings } = service;
  const team = readTeam(service.env);
  const sandbox =
    given ?? createSandbox({ size: Math.max(4, availableParallelism()), log, onKill: service.metrics.sandboxKill });
  const sources = await connectSources(service);
  const askModel = connectModel(service);
  const journalSealer = service.sealer('journals');
  const history = openWriteHistory(redis, service.sealer('writes'));

  const handling: HandlingDeps = {
    sources,
    journalSealer,
    history,
    signals: openSignals(redis, service.sealer('signals'), now),
    channels: openChannelRecord(redis),
    bus,
    redis,
    policy,
    trail,
    concealer,
    reply,
    log,
    now,
    timings,
  };
  const programs: ProgramDeps = {
    sandbox,
    sources,
    policy,
    redis,
    notes: team.notes,
    recipeStore: openRecipeStore(redis, service.sealer('team'), team.recipes),
    examples: openExamples(redis, service.sealer('team')),
  };
  const byRecipe: Route = (context) => answerByRecipe({ ...programs, askModel, tokenizer, enqueue }, context);
  const byForm: Route = (context) => answerByForm({ sources, askModel, tokenizer, enqueue }, context);
  const byModel: Route = (context) => answerByModel({ ...programs, askModel, tokenizer, now }, context);
  const byCode: Route = (context) => answerByCode(programs, context);
  const byRules: Route = (context) => {
    const { alert, form, recipe } = context.classified;
    if (alert) return lookIntoAlert(context, alert);
    return form && !recipe ? byForm(context) : byRecipe(context);
  };
  const giveUp = ({ request }: Classified): Promise<void> => reply(request, givenUpReply(request));

  bus.consume(
    'recipes',
    withFairShare(reply, {
      concurrency: 256,
      handle: (classified, { signal }) => handleRequest(handling, classified, signal, byRules),
      giveUp,
    }),
  );
  bus.consume(
    'programs',
    withFairShare(reply, {
      concurrency: service.settings.OPSGATE_MODEL_CONCURRENCY,
      // There are few attempts, because each may cost model calls.
      attempts: 3,
      handle: (classified, { signal }) =>
        handleRequest(handling, classified, signal, 'code' in classified.request.input ? byCode : byModel),
      giveUp,
    }),
  );
  // Watches have queues of their own, so that they never hold up a question. No route here calls a model.
  const byRead: Route = (context) => ('code' in context.request.input ? byCode : byRules)(context);
  for (const [topic, concurrency] of [
    ['watched', 128],
    ['unhurried', 10],
  ] as const) {
    bus.consume(topic, {
      concurrency,
      handle: (classified, { signal }) => handleRequest(handling, classified, signal, byRead),
      giveUp,
    });
  }
  bus.consume('applied', {
    concurrency: 16,
    handle: (applied, { signal }) => replay({ ...handling, ...programs }, applied, signal),
    giveUp: (applied) => reply(applied.request, replayFailure(applied, givenUpError(applied.request))),
  });
  return { stop: () => sandbox.close() };
}
