import type { Redis } from 'ioredis';
import type { Logger } from '#libs/base';
import { isFinal, type Origin, type Reply } from '#libs/messages';
import { isInChannel, isPrivate } from '../privacy.ts';
import type { Outlet } from '../surface.ts';
import { isContentRefusal, isRefusal, SlackFailure } from './api.ts';
import type { ShowCards } from './cards.ts';
import type { Shown } from './post-state.ts';
import type { Place, Post, WithPost } from './posts.ts';
import { notSentPrivately, SENT_PRIVATELY, type PrivateThreads } from './private-threads.ts';
import { mayEditProgress } from './progress.ts';
import type { Walks } from './triage.ts';
import { withFileNotice } from './unread-files.ts';
import { noteContent, plainView, richView } from './view/index.ts';

type SlackOrigin = Extract<Origin, { surface: 'slack' }>;

interface DeliveryOptions {
  withPost: WithPost;
  showCards: ShowCards;
  walks: Pick<Walks, 'show'>;
  privateThreads: Pick<PrivateThreads, 'open'>;
  redis: Redis;
  log: Logger;
}

export function createDelivery(options: DeliveryOptions): Outlet['deliver'] {
  const { withPost, showCards, walks, privateThreads, redis, log } = options;

  async function showReply(post: Post, place: Place, reply: Reply): Promise<Shown> {
    let isPlain = false;
    try {
      await post.show(place, richView(reply).content);
    } catch (err) {
      if (!isContentRefusal(err)) throw err;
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

  async function showAnswer(post: Post, reply: Reply): Promise<void> {
    const place = reply.request.origin;
    if (place.surface !== 'slack') return;
    let { shown } = post;
    if (
      shown === undefined ||
      (shown.sequence < reply.sequence && (isFinal(reply) || (await mayEditProgress(redis))))
    ) {
      shown = await showReply(post, place, reply);
    }
    if (shown.sequence === reply.sequence && shown.stage !== 'done') await attachFiles(post, place, reply, shown);
  }

  async function show(post: Post, reply: Reply): Promise<void> {
    if (reply.triage) {
      await showAnswer(post, { ...reply, answer: { ...reply.answer, tables: [] } });
      return walks.show(reply);
    }
    if (!reply.cards?.length) return showAnswer(post, reply);
    await showCards(post, reply, reply.cards);
    // What the program returned has a message of its own, so that no copy of a card can carry it.
    await withPost(`${post.id}:result:${reply.cards.length}`, async (result) => {
      if (result.shown !== undefined || hasResult(reply)) await showAnswer(result, reply);
    });
  }

  /** Shows the reply as if it had been asked for in a direct message. Returns Slack's refusal, if there is one. */
  async function showToAsker(reply: Reply, origin: SlackOrigin): Promise<SlackFailure | undefined> {
    const { request } = reply;
    try {
      const thread = await privateThreads.open(request, origin.channel);
      const moved = { ...reply, request: { ...request, origin: { ...origin, ...thread } } };
      await withPost(`${request.id}:private`, (post) => show(post, moved));
      return undefined;
    } catch (err) {
      if (!isRefusal(err)) throw err;
      log.warn({ err, requestId: request.id }, 'slack refused a direct message');
      return err;
    }
  }

  /** `post`, in the channel, only says where the reply went. */
  async function showPrivately(post: Post, reply: Reply, origin: SlackOrigin): Promise<void> {
    const { request, sequence } = reply;
    const refusal = await showToAsker(reply, origin);
    const privately = refusal ? 'refused' : 'sent';
    if (post.shown?.privately === privately) return;
    const word = refusal ? notSentPrivately(refusal.reason) : SENT_PRIVATELY;
    await post.show(origin, noteContent(word[request.language]));
    await post.record({ sequence, isPlain: false, stage: 'done', privately });
  }

  return (requestId, latest) =>
    withPost(requestId, async (post) => {
      // Read under the lease: a reply that came while we waited replaces the one that we were called for.
      const stored = await latest();
      if (stored === undefined) return;
      const reply = withFileNotice(stored);
      const { origin } = reply.request;
      if (origin.surface !== 'slack' || !isInChannel(origin)) return show(post, reply);
      if (isPrivate(reply) || post.shown?.privately) return showPrivately(post, reply, origin);
      await show(post, reply).catch(async (error: unknown) => {
        // The thread is locked, say. The asker still gets the reply, and the dead letter tells an admin.
        if (isRefusal(error) && isFinal(reply)) await showToAsker(reply, origin);
        throw error;
      });
    });
}

function hasResult({ answer: { paragraphs, facts, tables, series } }: Reply): boolean {
  return [paragraphs, facts, tables, series].some((parts) => parts?.length);
}
