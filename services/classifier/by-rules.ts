// Classifies a request with the rule-based matcher alone. If a model could tell more, the request goes to the
// `unsure` queue, which by-model.ts serves.
import { HELP, textReply, type Classified, type Received } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { previousTurn, scopeInParams, type Classification, type Matcher } from '#libs/understanding';
import { dispatch, type DispatchDeps } from './dispatch.ts';
import { formCallFor } from './form-call.ts';

const WELCOME = { en: 'You are welcome.', ko: '도움이 되었다니 다행입니다.' };

/**
 * The classification of every program that a caller sends. The code is not analysed, since the gate checks each call.
 */
const PROGRAM: Classification = { intent: 'write', topics: [], nearest: [] };

interface Ruling {
  classified: Classified;
  match: Classification;
  intent: Classification['intent'];
  /** Set when the rules are unsure, or leave a read that a form might express. */
  needsModel: boolean;
}

export function applyRules(matcher: Matcher, received: Received): Ruling {
  const { request, history } = received;
  const previous = history.at(-1);
  const earlier = previousTurn(received, matcher, catalogs);
  const match = 'code' in request.input ? PROGRAM : matcher(request.input.text, earlier);
  const { intent, recipe, form, answeredByForm, fresh, nearest, nearestForms } = match;

  // A follow-up such as "And yesterday?" inherits the topics of the earlier questions.
  const isFollowUp = previous && (intent === 'unsure' || match.topics.length === 0);
  const inherited = isFollowUp ? history.flatMap(({ text }) => matcher(text).topics) : [];
  const classified: Classified = {
    ...received,
    intent: intent === 'unsure' ? 'other' : intent,
    topics: [...new Set([...match.topics, ...inherited])],
    recipe,
    form,
    answeredByForm,
    fresh,
    nearest,
    nearestForms,
    startsFrom: match.startsFrom,
    scope: { ...scopeInParams(catalogs, earlier), ...match.scope },
    usage: { modelCalls: 0, tokens: 0 },
  };
  // After a first look, one call to the model usually concludes, so a call for a form would only come on top of it.
  const isOpenRead = intent === 'read' && !recipe && !form && !match.startsFrom;
  const needsModel = intent === 'unsure' || (isOpenRead && formCallFor(classified, earlier).mayFit());
  return { classified, match, intent, needsModel };
}

export async function classifyByRules(
  deps: DispatchDeps & Pick<Service, 'trail'>,
  matcher: Matcher,
  received: Received,
): Promise<void> {
  const { classified, match, intent, needsModel } = applyRules(matcher, received);
  const { request, recipe, form } = classified;
  const { courtesy } = match;

  function forward(): Promise<void> {
    if (courtesy === 'thanks') return deps.reply(request, textReply('answered', WELCOME, request));
    if (courtesy) return deps.enqueue('recipes', { ...classified, recipe: HELP });
    if (needsModel) return deps.enqueue('unsure', classified);
    return dispatch(deps, classified, match);
  }

  const trail = deps.trail(request);
  trail.add('classification', { by: 'rules', intent, topics: classified.topics, recipe, form }, 'rules');
  await Promise.all([forward(), trail.flush('soon')]);
}
