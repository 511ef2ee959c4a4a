import type { Redis } from 'ioredis';
import type { Logger } from '#libs/log';
import { isFinal, type Reply } from '#libs/messages';
import type { Outlet } from '../surface.ts';
import { isRefusal, SlackFailure } from './api.ts';
import type { Place, Post, Shown, WithPost } from './posts.ts';
import { plainView, richView } from './view/index.ts';

/** Slack objects to what the message holds, not to where it goes. */
const CONTENT_ERRORS = /blocks|attachments|too_long|invalid_arguments/;
/** Slack allows an app 50 edits a minute. Progress gets 30 of them, so that results do not wait behind it. */
const PROGRESS_SHARE = { key: 'slack:progress-edits', edits: 5, seconds: 10 };

export function createDelivery(withPost: WithPost, redis: Redis, log: Logger): Outlet['deliver'] {
  async function mayEditProgress(): Promise<boolean> {
    const { key, edits, seconds } = PROGRESS_SHARE;
    const results = await redis.multi().incr(key).expire(key, seconds, 'NX').exec();
    return Number(results?.[0]?.[1]) <= edits;
  }

  async function showReply(post: Post, place: Place, reply: Reply): Promise<Shown> {
    let isPlain = false;
    try {
      await post.show(place, richView(reply).content);
    } catch (err) {
      if (!isRefusal(err) || !CONTENT_ERRORS.test(err.reason)) throw err;
      log.warn({ err, requestId: reply.request.id }, 'slack refused the blocks; sending text');
      await post.show(place, plainView(reply).content);
      isPlain = true;
    }
    const shown = { sequence: reply.sequence, isPlain, stage: 'posted' } as const;
    await post.record(shown);
    return shown;
  }

  /** The message says so for as long as its files are missing. */
  async function attachFiles(post: Post, place: Required<Place>, reply: Reply, shown: Shown): Promise<void> {
    const view = shown.isPlain ? plainView : richView;
    const files = view(reply).files();
    try {
      if (files.length > 0) await post.attach(place, files);
    } catch (err) {
      if (!(err instanceof SlackFailure)) throw err;
      log.warn({ err, requestId: reply.request.id }, 'slack upload failed');
      await post.record({ ...shown, stage: 'told' });
      await post.show(place, view(reply, err.reason).content);
      if (err.retryable) throw err;
      return post.record({ ...shown, stage: 'done' });
    }
    if (shown.stage === 'told') await post.show(place, view(reply).content);
    await post.record({ ...shown, stage: 'done' });
  }

  return (requestId, latest) =>
    withPost(requestId, async (post) => {
      // Read under the lease: a reply that came while we waited replaces the one that we were called for.
      const reply = await latest();
      if (reply?.request.origin.surface !== 'slack') return;
      const place = reply.request.origin;
      let { shown } = post;
      if (shown === undefined || (shown.sequence < reply.sequence && (isFinal(reply) || (await mayEditProgress())))) {
        shown = await showReply(post, place, reply);
      }
      if (shown.sequence === reply.sequence && shown.stage !== 'done') await attachFiles(post, place, reply, shown);
    });
}
