import { extractJson } from '#libs/model';
import type { AskModelAbout } from '#libs/sources/kit';
import type { Inquiry } from './inquiry.ts';

/** Each call has a vault of its own, so a reply can restore no personal data but what it was shown. */
export function consultant({
  service,
  request,
  askModel,
  trail,
  usage,
  people,
  signal,
}: Inquiry): AskModelAbout | undefined {
  if (!askModel) return undefined;
  return async ({ system, data, maxTokens }) => {
    const tokenizer = service.tokenizer(request);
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
      usage,
    );
    return tokenizer.restoreValue(extractJson(text) ?? null);
  };
}
