import type { Request } from '#libs/messages';

/** A question over HTTP, as ingest hands it on, but unsigned. */
export function requestOf(id: string, more: Partial<Request> = {}): Request {
  return {
    id,
    asOf: new Date().toISOString(),
    asker: { id: 'key:ci', sources: ['*'], person: 'ci', memberships: [] },
    origin: { surface: 'http' },
    conversation: id,
    language: 'en',
    timezone: 'UTC',
    input: { text: 'list zones' },
    signature: '',
    ...more,
  };
}
