// Classifies a request with the rule-based matcher alone. If the matcher is unsure, the request goes to the `unsure`
// queue, which by-model.ts serves.
import { HELP, textReply, type Classified, type Received, type Scope } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import type { PreviousTurn, Matcher, Classification } from '#libs/understanding';
import { dispatch, intentUnderPolicy, type DispatchDeps } from './dispatch.ts';

const WELCOME = { en: 'You are welcome.', ko: '도움이 되었다니 다행입니다.' };

const SCOPE_PARAMETERS = catalogs.flatMap(({ phrasing }) => Object.keys(phrasing.scope ?? {}));

/**
 * The classification of every program that a caller sends. The code is not analysed, since the gate checks each call.
 */
const PROGRAM: Classification = { intent: 'write', topics: [], nearest: [] };

export async function classifyByRules(
  deps: DispatchDeps & Pick<Service, 'trail'>,
  matcher: Matcher,
  received: Received,
): Promise<void> {
  const { request, history } = received;
  const previous = history.at(-1);
  const built = previousTurn(received, matcher);
  const earlier = built && { ...built, form: previous?.form, offered: previous?.offered };
  const match = 'code' in request.input ? PROGRAM : matcher(request.input.text, earlier);
  const { recipe, form, nearest, nearestForms, courtesy } = match;
  const intent = intentUnderPolicy(deps.policy, match);

  // A follow-up such as "And yesterday?" inherits the topics of the earlier questions.
  const isFollowUp = previous && (intent === 'unsure' || match.topics.length === 0);
  const inherited = isFollowUp ? history.flatMap(({ text }) => matcher(text).topics) : [];
  const classified: Classified = {
    ...received,
    intent: intent === 'unsure' ? 'other' : intent,
    topics: [...new Set([...match.topics, ...inherited])],
    recipe,
    form,
    nearest,
    nearestForms,
    scope: { ...scopeInParams(earlier), ...match.scope },
    usage: { modelCalls: 0, tokens: 0 },
  };

  function forward(): Promise<void> {
    if (courtesy === 'thanks') return deps.reply(request, textReply('answered', WELCOME, request));
    if (courtesy) return deps.enqueue('recipes', { ...classified, recipe: HELP });
    if (intent === 'unsure') return deps.enqueue('unsure', classified);
    return dispatch(deps, classified, match);
  }

  const trail = deps.trail(request);
  trail.add('classification', { by: 'rules', intent, topics: classified.topics, recipe, form }, 'rules');
  await Promise.all([forward(), trail.flush('soon')]);
}

/** Returns what a follow-up builds on: the previous turn's recipe, or else the thread's latest scope and topics. */
function previousTurn({ history, context }: Received, matcher: Matcher): PreviousTurn | undefined {
  const last = history.at(-1)?.recipe;
  if (last || (history.length === 0 && !context)) return last;
  const turns = history.map(({ text, recipe }) => ({ ...matcher(text), recipe }));
  const scopes = [
    matcher(context ?? '').scope,
    ...turns.flatMap(({ recipe, scope }) => [scope, scopeInParams(recipe)]),
  ];
  const params = Object.fromEntries(scopes.flatMap((scope) => Object.entries(scope ?? {})));
  const intent = turns.at(-1)?.intent;
  if (intent !== 'read' && intent !== 'unsure') return { params };
  // A follow-up such as "only Korea" has no topic, so look back to the last question that had one.
  return { params, topics: turns.findLast(({ topics }) => topics.length > 0)?.topics ?? [] };
}

function scopeInParams({ params }: Pick<PreviousTurn, 'params'> = { params: {} }): Scope {
  return Object.fromEntries(
    SCOPE_PARAMETERS.flatMap((name) => (typeof params[name] === 'string' ? [[name, params[name]]] : [])),
  );
}
