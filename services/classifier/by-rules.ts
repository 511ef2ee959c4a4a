import { HELP, textReply, type Classified, type Received, type Scope } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import type { PreviousTurn, Matcher, Classification } from '#libs/understanding';
import { dispatch, intentUnder } from './dispatch.ts';

const WELCOME = { en: 'You are welcome.', ko: '도움이 되었다니 다행입니다.' };

const SCOPE_PARAMETERS = catalogs.flatMap(({ phrasing }) => Object.keys(phrasing.scope ?? {}));

/** A caller's own program is not read for its intent: the gate judges each call that it makes. */
const PROGRAM: Classification = { intent: 'write', topics: [], nearest: [] };

export async function classifyByRules(service: Service, matcher: Matcher, received: Received): Promise<void> {
  const { request, history } = received;
  const previous = history.at(-1);
  const earlier = earlierOf(received, matcher);
  const ruling = 'code' in request.input ? PROGRAM : matcher(request.input.text, earlier);
  const { recipe, nearest, courtesy } = ruling;
  const intent = intentUnder(service.policy, ruling);

  // "And yesterday?" is about whatever the question before it was about.
  const leansOnHistory = previous && (intent === 'unsure' || ruling.topics.length === 0);
  const inherited = leansOnHistory ? history.flatMap(({ text }) => matcher(text).topics) : [];
  const classified: Classified = {
    ...received,
    intent: intent === 'unsure' ? 'other' : intent,
    topics: [...new Set([...ruling.topics, ...inherited])],
    recipe,
    nearest,
    scope: { ...scopeOf(earlier), ...ruling.scope },
    usage: { modelCalls: 0, tokens: 0 },
  };

  function forward(): Promise<void> {
    if (courtesy === 'thanks') return service.reply(request, textReply('answered', WELCOME, request));
    if (courtesy) return service.enqueue('recipes', { ...classified, recipe: HELP });
    if (intent === 'unsure') return service.enqueue('unsure', classified);
    return dispatch(service, classified, ruling);
  }

  const trail = service.trail(request);
  trail.add('classification', { by: 'rules', intent, topics: classified.topics, recipe }, 'rules');
  await Promise.all([forward(), trail.flush('soon')]);
}

/** What a follow-up builds on: the last recipe, or else what the thread was last about. */
function earlierOf({ history, context }: Received, matcher: Matcher): PreviousTurn | undefined {
  const last = history.at(-1)?.recipe;
  if (last || (history.length === 0 && !context)) return last;
  const turns = history.map(({ text, recipe }) => ({ ...matcher(text), recipe }));
  const scopes = [matcher(context ?? '').scope, ...turns.flatMap(({ recipe, scope }) => [scope, scopeOf(recipe)])];
  const params = Object.fromEntries(scopes.flatMap((scope) => Object.entries(scope ?? {})));
  const intent = turns.at(-1)?.intent;
  if (intent !== 'read' && intent !== 'unsure') return { params };
  // "그중 한국만" has no topic of its own.
  return { params, topics: turns.findLast(({ topics }) => topics.length > 0)?.topics ?? [] };
}

function scopeOf({ params }: Pick<PreviousTurn, 'params'> = { params: {} }): Scope {
  return Object.fromEntries(
    SCOPE_PARAMETERS.flatMap((name) => (typeof params[name] === 'string' ? [[name, params[name]]] : [])),
  );
}
