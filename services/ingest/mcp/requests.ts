import { createHmac } from 'node:crypto';
import { deriveKey, OpsError } from '#libs/base';
import { isFinal, type Reply } from '#libs/messages';
import { claim, isHandedIn } from '../claims.ts';
import type { Api } from '../http/server.ts';
import { NO_SUCH_REQUEST, whyUnread } from '../http/viewing.ts';
import type { Results } from '../results.ts';
import { conversationOf, openingBy, type Agent } from './agent.ts';
import { MAX_WAIT_SECONDS, type Work } from './tools.ts';

/** How long after a decision the same call still counts as a retry. */
const RETRY_MS = 10 * 60_000;

/**
 * Hands work in and waits for its reply. MCP reissues a broken call under a new id, so a retry is known by its
 * content: it joins the earlier request, on whichever replica it lands.
 */
export async function submitOnce(
  { service, intake, results }: Api,
  agent: Agent,
  { input, timezone, idempotencyKey }: Work,
  signal: AbortSignal,
): Promise<{ reply: Reply; repeated: boolean }> {
  const opening = openingBy(agent);
  const fingerprint = createHmac('sha256', deriveKey(service.key('conversations').toString('hex'), 'agent-calls'))
    .update(JSON.stringify([agent.key.id, input, timezone, idempotencyKey]))
    .digest('hex');
  const place = `agent-call:${fingerprint}`;

  const holder = await claim(service.redis, place, opening.id);
  const isOver = holder !== opening.id && (await hasEnded(results, holder));
  const id = isOver ? await claim(service.redis, place, opening.id, holder) : holder;
  if (id === opening.id || !(await isHandedIn(results, id))) await intake.submit({ ...opening, id, timezone, input });

  const reply = await results.waitFor(id, within(MAX_WAIT_SECONDS, signal));
  if (!reply) throw notFound(await whyUnread(results, id));
  return { reply, repeated: id !== opening.id && reply.cards !== undefined };
}

/** A finished read is asked again, and so is a change that nobody decided. */
async function hasEnded(results: Results, id: string): Promise<boolean> {
  if (!(await results.has(id))) return false;
  const reply = await results.read(id);
  if (!reply) return true;
  if (!isSettled(reply)) return false;
  const decidedAt = reply.cards?.findLast((card) => card.decidedBy && card.decidedAt)?.decidedAt;
  return decidedAt === undefined || Date.now() - Date.parse(decidedAt) >= RETRY_MS;
}

/**
 * The reply to one of the agent's requests, by its id or a plan's. One that the same key made over HTTP is not
 * among them, since it is stored with its concealed values revealed.
 */
export async function follow(
  { results, ledger }: Api,
  { key }: Agent,
  id: string,
  waitSeconds: number,
  signal: AbortSignal,
): Promise<Reply> {
  const reply = (await results.read(id)) ?? (await ledger.byPlan(id));
  if (!reply) throw notFound(await whyUnread(results, id));
  if (reply.request.conversation !== conversationOf(key)) throw notFound(NO_SUCH_REQUEST);
  if (waitSeconds === 0 || isSettled(reply)) return reply;
  // A further card is news too: someone has to be told of it.
  const cardsSeen = reply.cards?.length ?? 0;
  const isNews = (latest: Reply): boolean =>
    isSettled(latest) || (isFinal(latest) && (latest.cards?.length ?? 0) > cardsSeen);
  return (await results.waitFor(reply.request.id, within(waitSeconds, signal), isNews)) ?? reply;
}

const isSettled = (reply: Reply): boolean => isFinal(reply) && reply.status !== 'awaiting_approval';

const notFound = (why: string): OpsError => new OpsError(why, { code: 'no_such_request' });

/** `AbortSignal.timeout` can be garbage-collected inside `AbortSignal.any`, and then never fires. */
function within(seconds: number, signal: AbortSignal): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(), seconds * 1_000).unref();
  return AbortSignal.any([signal, late.signal]);
}
