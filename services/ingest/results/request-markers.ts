// Two facts about a request have no field of their own: whether it is standalone, and whether it was turned away. The
// shape of a request is signed and stored, so each fact is encoded in an existing field. Only this file writes and
// reads those encodings.
import type { Asker, Request } from '#libs/messages';

/**
 * Makes the conversation id for a request that names no conversation. `prefix` identifies the owner, and ends in a
 * colon.
 */
export const standaloneConversation = (prefix: string, requestId: string): string => prefix + requestId;

/** Whether a request is outside any conversation. It then has no history, and is not kept for follow-up questions. */
export function isStandalone({ id, conversation }: Pick<Request, 'id' | 'conversation'>): boolean {
  return conversation.endsWith(`:${id}`);
}

/**
 * Marks the asker of a request that ingest refuses at once, by granting no source. Any other asker has at least one.
 */
export const turnedAway = (asker: Asker): Asker => ({ ...asker, sources: [] });

/**
 * Whether ingest refused the request at once. Such a request exists only to carry its refusal, and its `input` is just
 * an excerpt of what was sent.
 */
export function wasTurnedAway({ asker }: Pick<Request, 'asker'>): boolean {
  return asker.sources.length === 0;
}
