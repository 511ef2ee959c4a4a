import type { ApiKey } from '#libs/access';
import { cardsReply } from '#libs/changes';
import { isGranted, type Reply } from '#libs/messages';
import { toResult, type Result } from '#libs/replies';
import { PAST_SHARE, type Results } from '../results.ts';
import { askerOf, HttpError, realmOf } from './caller.ts';
import type { Api } from './server.ts';

/** Under the idle limit of common proxies. Past it the result is as it stands, and the caller asks again by id. */
const MAX_WAIT_MS = 55_000;

export const NO_SUCH_REQUEST = 'This key has no such request. Answers are kept for a day, and changes for 7 days.';

export const owns = (key: ApiKey, { request }: Reply): boolean => request.conversation.startsWith(realmOf(key));

/** Whether this is the key's change, planned again by someone else. A later key of the same name inherits nothing. */
export function isAuthor(key: ApiKey, { request, cards = [] }: Reply): boolean {
  const { id, person } = askerOf(key);
  return key.createdAt <= request.asOf && cards.some((card) => card.requester === id && card.person === person);
}

/**
 * A result is its key's alone. An approver sees a plan, and the data behind it only from sources granted to them.
 * The author of a change sees each plan that goes on with it.
 */
export function resultFor(key: ApiKey, reply: Reply): Result | undefined {
  const { request, cards, evidence } = reply;
  if (owns(key, reply)) return toResult(reply);
  const isApprover = key.roles.includes('approve');
  if (!cards || !(isApprover || isAuthor(key, reply))) return undefined;
  if (isApprover && evidence.calls.every(({ source }) => isGranted(askerOf(key), source))) return toResult(reply);
  const { answer } = cardsReply(cards, request);
  return toResult({
    ...reply,
    answer,
    data: undefined,
    programs: undefined,
    evidence: { ...evidence, calls: [], notices: [], links: [], basis: [] },
  });
}

export async function settled(
  { results }: Api,
  key: ApiKey,
  id: string,
  accept?: (reply: Reply) => boolean,
): Promise<Result> {
  const reply = await results.waitFor(id, AbortSignal.timeout(MAX_WAIT_MS), accept);
  if (!reply) throw new HttpError(404, await whyUnread(results, id));
  return visible(key, reply);
}

export async function stored(results: Results, id: string): Promise<Reply> {
  const reply = await results.read(id);
  if (!reply) throw new HttpError(404, await whyUnread(results, id));
  return reply;
}

export async function whyUnread(results: Results, id: string): Promise<string> {
  return (await results.has(id)) ? PAST_SHARE.en : NO_SUCH_REQUEST;
}

export function visible(key: ApiKey, reply: Reply): Result {
  const result = resultFor(key, reply);
  if (!result) throw new HttpError(404, NO_SUCH_REQUEST);
  return result;
}
