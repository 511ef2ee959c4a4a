// The first reply to every request, "Working on it", which ingest gives itself.
import { encodeStage, replyDestination, replyTo, textReply, type Request } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Results } from '../results/results.ts';

const WORKING = { en: 'Working on it…', ko: '확인하고 있습니다…' };

/**
 * Stores a "Working on it" reply, which also starts the request's deadline. Call this only after the request is on the
 * bus. If the reply were stored and the request never sent, the sender's retry would be dropped as a duplicate.
 */
export async function markWorking(results: Pick<Results, 'store'>, request: Request, deadline?: number): Promise<void> {
  await results.store(replyTo(request, textReply('working', WORKING, request)), undefined, deadline);
}

type NoticeOptions = Pick<Service, 'reply' | 'timings' | 'log'> & { results: Pick<Results, 'read'> };

/**
 * Posts "Working on it" in the request's Slack thread after a delay, unless a reply comes first. A quick answer
 * therefore needs only one message.
 */
export function scheduleSlowNotice({ results, reply, timings, log }: NoticeOptions, request: Request): void {
  if (replyDestination(request).kind !== 'thread') return;

  async function sendIfSilent(): Promise<void> {
    const latest = await results.read(request.id);
    if (latest?.sequence !== encodeStage({ phase: 'working' })) return;
    await reply(request, { ...textReply('working', WORKING, request), stage: { phase: 'working', update: 1 } });
  }
  setTimeout(() => {
    sendIfSilent().catch((err: unknown) => log.warn({ err }, 'slow notice not sent'));
  }, timings.ingest.slowNoticeMs).unref();
}
