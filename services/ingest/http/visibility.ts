// What an API key may see of a stored reply.
import type { ApiKey } from '#libs/access';
import { cardsReply } from '#libs/changes';
import type { Reply } from '#libs/messages';
import { toResult, type Result } from '#libs/replies';
import { maySeeCalls } from '../replies/private-replies.ts';
import { PAST_SHARE, type Results } from '../results/results.ts';
import { keyAsker, HttpError, conversationPrefix } from './caller.ts';

/**
 * How long a call waits for its result. This is below the idle limit of common proxies. After this wait the caller gets
 * the unfinished result, and asks again by id.
 */
const MAX_WAIT_MS = 55_000;

export const NO_SUCH_REQUEST = 'This key has no such request. Answers are kept for a day, and changes for 7 days.';

export const owns = (key: ApiKey, { request }: Reply): boolean =>
  request.conversation.startsWith(conversationPrefix(key));

/**
 * Whether this key first requested the change, which someone else may since have resumed. A newer key with the same
 * name does not count.
 */
export function isAuthor(key: ApiKey, { request, cards = [] }: Reply): boolean {
  const { id, person } = keyAsker(key);
  return key.createdAt <= request.asOf && cards.some((card) => card.requester === id && card.person === person);
}

/**
 * Returns a reply as this key may see it. A key sees its own results in full. An approver also sees other people's
 * plans, but sees the data behind a plan only if granted that data's sources. The author of a change sees the plans
 * that resume the change.
 */
export function resultFor(key: ApiKey, reply: Reply): Result | undefined {
  const { request, cards, evidence } = reply;
  if (owns(key, reply)) return toResult(reply);
  const isApprover = key.roles.includes('approve');
  if (!cards || !(isApprover || isAuthor(key, reply))) return undefined;
  if (isApprover && maySeeCalls(keyAsker(key), reply)) return toResult(reply);
  const { answer } = cardsReply(cards, request);
  return toResult({
    ...reply,
    answer,
    data: undefined,
    programs: undefined,
    // A change's effect is told in figures from its source.
    notices: reply.notices?.filter(({ kind }) => kind !== 'effect' || maySeeCalls(keyAsker(key), reply)),
    evidence: { ...evidence, calls: [], notices: [], links: [], basis: [] },
  });
}

/** Waits for a final reply, or for a reply that passes `accept`. Returns the reply as this key may see it. */
export async function waitForResult(
  results: Pick<Results, 'waitFor' | 'has'>,
  key: ApiKey,
  id: string,
  accept?: (reply: Reply) => boolean,
): Promise<Result> {
  const reply = await results.waitFor(id, AbortSignal.timeout(MAX_WAIT_MS), accept);
  if (!reply) throw new HttpError(404, await whyMissing(results, id));
  return requireVisible(key, reply);
}

/** The reply to one of the key's own requests. Throws a 404 for any other. */
export async function requireOwnReply(results: Pick<Results, 'read' | 'has'>, key: ApiKey, id: string): Promise<Reply> {
  const reply = await results.read(id);
  if (!reply) throw new HttpError(404, await whyMissing(results, id));
  if (!owns(key, reply)) throw new HttpError(404, NO_SUCH_REQUEST);
  return reply;
}

export async function whyMissing(results: Pick<Results, 'has'>, id: string): Promise<string> {
  return (await results.has(id)) ? PAST_SHARE.en : NO_SUCH_REQUEST;
}

export function requireVisible(key: ApiKey, reply: Reply): Result {
  const result = resultFor(key, reply);
  if (!result) throw new HttpError(404, NO_SUCH_REQUEST);
  return result;
}
