import type { Matcher, Ruling } from '#libs/matcher';
import { HELP, saying, type Classified, type Received, type RecipeCall } from '#libs/messages';
import type { Service } from '#libs/service';
import { dispatch } from './dispatch.ts';

const WELCOME = { en: 'You are welcome.', ko: '도움이 되었다니 다행입니다.' };

/** A caller's own program is not read for its intent: the gate judges each call that it makes. */
const PROGRAM: Ruling = { intent: 'write', topics: [], nearest: [] };

export async function classifyByRules(service: Service, matcher: Matcher, received: Received): Promise<void> {
  const { request, history } = received;
  const previous = history.at(-1);
  const ruling = 'code' in request.input ? PROGRAM : matcher(request.input.text, groundOf(received, matcher));
  const { intent, recipe, nearest, courtesy } = ruling;

  // "And yesterday?" is about whatever the question before it was about.
  const leansOnHistory = previous && (intent === 'unsure' || ruling.topics.length === 0);
  const inherited = leansOnHistory ? history.flatMap(({ text }) => matcher(text).topics) : [];
  const classified: Classified = {
    ...received,
    intent: intent === 'unsure' ? 'other' : intent,
    topics: [...new Set([...ruling.topics, ...inherited])],
    recipe,
    nearest,
    usage: { modelCalls: 0, tokens: 0 },
  };

  function forward(): Promise<void> {
    if (courtesy === 'thanks') return service.reply(request, saying('answered', WELCOME, request));
    if (courtesy) return service.handOn('recipes', { ...classified, recipe: HELP });
    if (intent === 'unsure') return service.handOn('unsure', classified);
    return dispatch(service, classified, ruling);
  }

  const trail = service.trail(request);
  trail.add('classification', { by: 'rules', intent, topics: classified.topics, recipe }, 'rules');
  await Promise.all([forward(), trail.flush('soon')]);
}

/** What a follow-up builds on: the last recipe, or else just the zone that the thread was last about. */
function groundOf({ history, context }: Received, matcher: Matcher): RecipeCall | undefined {
  const last = history.at(-1)?.recipe;
  if (last || (history.length === 0 && !context)) return last;
  const named = [{ text: context ?? '', recipe: undefined }, ...history].map(
    ({ text, recipe }) => recipe?.params.zone ?? matcher(text).zone,
  );
  const zone = named.findLast((found) => found !== undefined);
  return zone === undefined ? undefined : { name: '', params: { zone } };
}
