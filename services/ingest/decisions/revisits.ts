// A revisit is a new request about an earlier change. It undoes the change, extends its time limit, or resumes it by
// planning the unfinished steps again.
import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { Language } from '#libs/base';
import { UNDO_SECONDS } from '#libs/changes';
import { replyDestination, whoAsked, type Reply, type Request, type Revisit } from '#libs/messages';
import { isInChannel, isPrivate } from '../replies/private-replies.ts';
import { claim } from '../results/claims.ts';
import type { Results } from '../results/results.ts';

/**
 * If a replica claims a revisit and dies before opening the request, further clicks are blocked for at most this long.
 */
const OPEN_WITHIN_MS = 15_000;

export const NOT_YOURS = {
  en: 'I cannot open that request for you. That takes an approver, or a click in its own thread, within 7 days.',
  ko: '이 요청을 열 수 없습니다. 7일 안에 승인자가 누르거나 원래 스레드에서 눌러야 합니다.',
};
export const ALREADY_ASKED = {
  en: 'That has been asked for already. Decide on the card that it got.',
  ko: '이미 요청되었습니다. 먼저 만들어진 카드에서 결정해 주세요.',
};

/** Who clicked a button, and where. `id` becomes the id of any request that the click opens. */
export interface Clicker extends Pick<Request, 'id' | 'asOf' | 'asker' | 'origin' | 'conversation'> {
  timezone?: string | undefined;
  language?: Language | undefined;
}

/** Identifies a request's audience, which sees the same cards: a Slack thread, or all the conversations of one key. */
function audience(request: Pick<Request, 'origin' | 'conversation'>): string {
  const destination = replyDestination(request);
  if (destination.kind === 'thread') return `${destination.channel} ${destination.threadTs}`;
  return request.conversation.slice(0, request.conversation.lastIndexOf(':') + 1);
}

/** Whether the click comes from the Slack thread, or the key, that made the earlier request. */
export function belongsTo(earlier: Request, clicker: Clicker): boolean {
  const { kind, isShared } = replyDestination(clicker);
  if (kind === 'caller') return earlier.conversation.startsWith(audience(clicker));
  // The card of a private reply is in its requester's direct messages, not in the thread where they asked.
  return audience(clicker) === audience(earlier) || (!isShared && clicker.asker.id === earlier.asker.id);
}

/** Whether a Slack member asked for the earlier request too, and it was no more private than where they are now. */
export function isOwnElsewhere(earlier: Reply, clicker: Clicker): boolean {
  if (whoAsked(clicker).kind !== 'member' || clicker.asker.id !== earlier.request.asker.id) return false;
  return !isInChannel(clicker) || (isInChannel(earlier.request) && !isPrivate(earlier));
}

/** Names a revisit for `askOnce`. Other steps or another length make another revisit. */
export function revisitSubject({ id, to, steps, byMs }: Revisit): string {
  return [to, id, ...(steps || byMs ? [hash('sha256', JSON.stringify([steps, byMs]))] : [])].join(':');
}

/**
 * Calls `open` to start the clicker's request, unless the same audience has already asked for `subject` and that
 * request is still open. Returns the id of whichever request will answer.
 */
export async function askOnce(
  { redis, results }: { redis: Redis; results: Pick<Results, 'summary'> },
  clicker: Clicker,
  subject: string,
  open: () => Promise<void>,
): Promise<string> {
  const key = `changes:${subject}:${hash('sha256', audience(clicker))}`;
  const take = (ended = ''): Promise<string> => claim(redis, key, clicker.id, ended, OPEN_WITHIN_MS);

  let holder = await take();
  if (holder !== clicker.id) {
    const [reply, leftMs] = await Promise.all([results.summary(holder), redis.pttl(key)]);
    const isOpen = reply ? ['working', 'awaiting_approval'].includes(reply.status) : leftMs <= OPEN_WITHIN_MS;
    if (!isOpen) holder = await take(holder);
    if (holder !== clicker.id) return holder;
  }
  await open().catch(async (error: unknown) => {
    await redis.del(key);
    throw error;
  });
  await redis.expire(key, UNDO_SECONDS);
  return holder;
}
