import { extractJson, type AskModel } from '#libs/model';
import type { Service } from '#libs/runtime';
import type { AskModelAbout } from '#libs/sources/kit';
import type { RequestContext } from '../context/context.ts';

export interface ModelDeps extends Pick<Service, 'tokenizer'> {
  /** Undefined when no model is connected. */
  askModel: AskModel | undefined;
}

/**
 * Lets a recipe ask a model about data that it has read. Each question has a tokenizer of its own, so the model's
 * reply can restore only the personal data that it was shown.
 */
export function modelForRecipes(
  deps: ModelDeps,
  {
    request,
    classified,
    trail,
    people,
    signal,
  }: Pick<RequestContext, 'request' | 'classified' | 'trail' | 'people' | 'signal'>,
): AskModelAbout | undefined {
  const { askModel } = deps;
  if (!askModel) return undefined;
  return async ({ system, data, maxTokens }) => {
    const tokenizer = deps.tokenizer(request);
    const content = JSON.stringify(tokenizer.tokenizeValue(people.hide(data)));
    const messages = [{ role: 'user', content } as const];
    const { text } = await askModel(
      {
        purpose: 'answer',
        person: request.asker.person,
        system,
        messages,
        tokenizer,
        maxTokens,
        seed: content,
        signal,
      },
      trail,
      classified.usage,
    );
    return tokenizer.restoreValue(extractJson(text) ?? null);
  };
}
