import type { Reply } from '#libs/messages';
import { plainText } from './plain-text.ts';

/** A reply as the HTTP API and the CLI give it. */
export interface Result extends Pick<Reply, 'status' | 'route' | 'data' | 'evidence'> {
  id: string;
  /** The reply as plain text, notices included. */
  text: string;
}

export function resultOf(reply: Reply): Result {
  const { request, status, route, data, evidence } = reply;
  return { id: request.id, status, route, text: plainText(reply), data, evidence };
}
