// The classifier decides what a request asks for: a read, a change, or something to refuse. Rules come first, and pick
// a recipe when one fits. Only when they fall short is a model asked, for the intent and a form. The classifier calls no
// source. It forwards requests to the query service.
import { givenUpReply, type Received } from '#libs/messages';
import { connectModel } from '#libs/model';
import type { Running, Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { openRecipeStore, readTeam } from '#libs/team';
import { createMatcher, type Matcher } from '#libs/understanding';
import { classifyByModel } from './by-model.ts';
import { classifyByRules } from './by-rules.ts';

export async function start(service: Service): Promise<Running> {
  const recipeStore = openRecipeStore(service.redis, service.sealer('team'), readTeam(service.env).recipes);
  const atStart = await recipeStore.recipes();
  let built = { from: atStart, matcher: createMatcher(catalogs, atStart) };

  // The first message builds the word index and compiles the time grammar, which no asker should wait for.
  built.matcher('example.com 어제 404s by path since Monday');

  async function currentMatcher(): Promise<Matcher> {
    const recipes = await recipeStore.recipes();
    if (recipes !== built.from) built = { from: recipes, matcher: createMatcher(catalogs, recipes) };
    return built.matcher;
  }
  const askModel = connectModel(service);
  const giveUp = ({ request }: Received): Promise<void> => service.reply(request, givenUpReply(request));

  service.bus.consume('received', {
    // The concurrency is high, because a handler mostly waits for its audit events to be published.
    concurrency: 256,
    handle: async (received) => classifyByRules(service, await currentMatcher(), received),
    giveUp,
  });
  // Requests that need a model have their own queue, so that a slow model never delays those that rules can classify.
  service.bus.consume('unsure', {
    concurrency: service.settings.OPSGATE_MODEL_CONCURRENCY,
    handle: async (unsure, { signal }) => classifyByModel(service, askModel, await currentMatcher(), unsure, signal),
    giveUp,
  });
  return {};
}
