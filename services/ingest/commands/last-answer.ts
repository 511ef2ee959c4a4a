// Finds the earlier answer that a command refers to, and decides who may have it repeated.
import type { Asker, Reply, ReplyBody, Request, Turn } from '#libs/messages';
import type { LastAnswer } from '#libs/sources/kit';
import { refuseIfPrivate, withheldSources } from '../replies/private-replies.ts';
import { KEEP_SECONDS } from '../results/record.ts';
import { isStandalone } from '../results/request-markers.ts';
import type { CommandContext } from './command.ts';

const listingKey = ({ conversation }: Request): string => `turns:listing:${conversation}`;

/** Checks that a reply is an answer that may be repeated for this asker. Throws if it went by direct message. */
export function repeatable(reply: Reply | undefined, asker: Asker): LastAnswer {
  if (reply?.status !== 'answered' || reply.cards) return { kind: 'none' };
  refuseIfPrivate(reply);
  const sources = withheldSources(asker, reply);
  return sources.length > 0 ? { kind: 'not_granted', sources } : { kind: 'found', reply };
}

/**
 * Remembers a listing: a command's answer with a table, such as that of "approval history". It does not become a turn,
 * so without this note "csv" would pass over it and export the answer before it.
 */
export async function noteListing(
  { redis }: Pick<CommandContext, 'redis'>,
  request: Request,
  { answer, isExport }: ReplyBody,
): Promise<void> {
  if (isExport || !answer.tables || isStandalone(request)) return;
  await redis.set(listingKey(request), request.id, 'EX', KEEP_SECONDS);
}

/** Returns the reply to `turn`, or the conversation's last listing if that came later. */
export async function latestReply(
  { redis, results }: Pick<CommandContext, 'redis' | 'results'>,
  request: Request,
  turn: Turn | undefined,
): Promise<Reply | undefined> {
  const ids = [turn?.id, await redis.get(listingKey(request))];
  const [answer, listing] = await Promise.all(ids.map(async (id) => (id ? results.read(id) : undefined)));
  // If the turn's reply is gone, nothing shows which of the two came later.
  if (turn && !answer) return undefined;
  return answer && (!listing || listing.request.asOf < answer.request.asOf) ? answer : listing;
}
