// Two facts about a request have no field of their own, because its shape is signed and stored. Each is encoded in
// another field, and is written and read only here.
import type { Asker, Request } from '#libs/messages';

/** The conversation of a request that names none. `prefix` ends in a colon, and says whose it is. */
export const standaloneConversation = (prefix: string, requestId: string): string => prefix + requestId;

/** A standalone request has no earlier turns to read, and is not kept as a turn for a follow-up. */
export function isStandalone({ id, conversation }: Pick<Request, 'id' | 'conversation'>): boolean {
  return conversation.endsWith(`:${id}`);
}

/** The asker of a request that ingest refuses at once. They are granted no source, while anyone else has at least one. */
export const turnedAway = (asker: Asker): Asker => ({ ...asker, sources: [] });

/** Such a request exists only to carry its refusal, and its `input` is just an excerpt of what was sent. */
export function wasTurnedAway({ asker }: Pick<Request, 'asker'>): boolean {
  return asker.sources.length === 0;
}
