import { extractJson } from '#libs/model';
import type { Consult } from '#libs/sources/kit';
import type { Inquiry } from './inquiry.ts';

/** Each call has a vault of its own, so a reply can restore no personal data but what it was shown. */
export function consultant({ service, request, askModel, trail, usage, people, signal }: Inquiry): Consult | undefined {
  if (!askModel) return undefined;
  return async ({ system, data, maxTokens }) => {
    const vault = service.vault(request);
    const content = JSON.stringify(vault.tokenizeValue(people.hide(data)));
    const messages = [{ role: 'user', content } as const];
    const { text } = await askModel(
      { purpose: 'answer', person: request.asker.person, system, messages, vault, maxTokens, seed: content, signal },
      trail,
      usage,
    );
    return vault.restoreValue(extractJson(text) ?? null);
  };
}
