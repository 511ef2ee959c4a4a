import { createHmac } from 'node:crypto';
import { deriveKey, OpsError } from '#libs/base';
import { isFinal, type Reply } from '#libs/messages';
import { claim, isSubmitted } from '../results/claims.ts';
import type { HttpContext } from '../http/server.ts';
import { NO_SUCH_REQUEST, whyMissing } from '../http/visibility.ts';
import type { Results } from '../results/results.ts';
import { agentConversation, agentSubject, type Agent } from './agent.ts';
import { MAX_WAIT_SECONDS, type NewRequest } from './tools.ts';

/** How long after a decision the same call still counts as a retry. */
const RETRY_MS = 10 * 60_000;

/**
 * Submits a request and waits for its reply. An MCP client repeats a broken call under a new id, so a retry is
 * recognized by its content, and joins the earlier request on any replica.
 */
export async function submitOnce(
  {
    redis,
    key,
    now,
    timings,
    intake,
    results,
  }: Pick<HttpContext, 'redis' | 'key' | 'now' | 'timings' | 'intake' | 'results'>,
  agent: Agent,
  { input, timezone, idempotencyKey }: NewRequest,
  signal: AbortSignal,
): Promise<{ reply: Reply; repeated: boolean }> {
  const envelope = { ...agentSubject(agent), asOf: new Date(now()).toISOString() };
  const fingerprint = createHmac('sha256', deriveKey(key('conversations').toString('hex'), 'agent-calls'))
    .update(JSON.stringify([agent.key.id, input, timezone, idempotencyKey]))
    .digest('hex');
  const redisKey = `agent-call:${fingerprint}`;

  const holder = await claim(redis, redisKey, envelope.id);
  const isOver = holder !== envelope.id && (await hasEnded(results, holder, now));
  const id = isOver ? await claim(redis, redisKey, envelope.id, holder) : holder;
  if (id === envelope.id || !(await isSubmitted(results, id, timings.ingest.firstCallMs)))
    await intake.submit({ ...envelope, id, timezone, input });

  const reply = await results.waitFor(id, within(MAX_WAIT_SECONDS, signal));
  if (!reply) throw notFound(await whyMissing(results, id));
  return { reply, repeated: id !== envelope.id && reply.cards !== undefined };
}

/**
 * Whether the earlier request is over, so that an identical call should start a new request. A read is over when it has
 * finished. A change is over when it closed with no decision, or was decided at least `RETRY_MS` ago.
 */
async function hasEnded(results: Pick<Results, 'has' | 'read'>, id: string, now: () => number): Promise<boolean> {
  if (!(await results.has(id))) return false;
  const reply = await results.read(id);
  if (!reply) return true;
  if (!isSettled(reply)) return false;
  const decidedAt = reply.cards?.findLast((card) => card.decidedBy && card.decidedAt)?.decidedAt;
  return decidedAt === undefined || now() - Date.parse(decidedAt) >= RETRY_MS;
}

/**
 * Returns the reply to one of the agent's requests, given the request's id or a plan's id. A request that the same key
 * made over the HTTP API counts as not found, because its reply is stored with personal data revealed.
 */
export async function follow(
  { results, changeIndex }: Pick<HttpContext, 'results' | 'changeIndex'>,
  { key }: Agent,
  id: string,
  waitSeconds: number,
  signal: AbortSignal,
): Promise<Reply> {
  const reply = (await results.read(id)) ?? (await changeIndex.byPlan(id));
  if (!reply) throw notFound(await whyMissing(results, id));
  if (reply.request.conversation !== agentConversation(key)) throw notFound(NO_SUCH_REQUEST);
  if (waitSeconds === 0 || isSettled(reply)) return reply;
  // A further card ends the wait too, because the agent has to tell its user about it.
  const cardsSeen = reply.cards?.length ?? 0;
  const isNews = (latest: Reply): boolean =>
    isSettled(latest) || (isFinal(latest) && (latest.cards?.length ?? 0) > cardsSeen);
  return (await results.waitFor(reply.request.id, within(waitSeconds, signal), isNews)) ?? reply;
}

const isSettled = (reply: Reply): boolean => isFinal(reply) && reply.status !== 'awaiting_approval';

const notFound = (why: string): OpsError => new OpsError(why, { code: 'no_such_request' });

/**
 * Returns a signal that aborts with `signal` or after `seconds`. `AbortSignal.timeout` is not used, because inside
 * `AbortSignal.any` it can be garbage-collected and never fire.
 */
function within(seconds: number, signal: AbortSignal): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(), seconds * 1_000).unref();
  return AbortSignal.any([signal, late.signal]);
}
