import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { Logger } from '#libs/base';
import type { Card } from '#libs/messages';
import { isContentRefusal, SlackFailure } from '../client/api.ts';
import type { FullPlanStatus } from '../posts/state.ts';
import { mayEdit, PROGRESS_EDITS, postOnce, type PostTarget, type Post, type WithPost } from '../posts/posts.ts';
import { planText, type CardContext } from '../view/card-text.ts';
import { plainCard, richCard } from '../view/card.ts';
import { textPages } from '../view/pages.ts';

/** The most messages that a plan is spread over when it cannot be uploaded. More would bury the thread. */
const MAX_PAGES = 20;
const HAS_OUTCOMES = new Set<Card['state']>(['applied', 'partly_applied', 'failed']);

/** Brings one message up to date with its card, and puts the full plan in its thread when the card cannot hold it. */
export type ShowCard = (post: Post, target: PostTarget, context: CardContext) => Promise<void>;

export function createCardPost(withPost: WithPost, redis: Redis, log: Logger): ShowCard {
  /** Posts or edits the card's message. Returns whether the message leaves out part of the plan. */
  async function draw(post: Post, target: PostTarget, context: CardContext): Promise<boolean> {
    const { reply, card } = context;
    const fullPlan = post.handouts[planEdition(card)];
    const rich = richCard(context, fullPlan);
    const digest = hash('sha256', JSON.stringify(rich.content));
    if (post.shown?.card?.digest !== digest) {
      let isPlain = false;
      try {
        await post.show(target, rich.content);
      } catch (err) {
        if (!isContentRefusal(err)) throw err;
        log.warn({ err, planId: card.id }, 'slack refused a card; sending text');
        await post.show(target, plainCard(context, fullPlan).content);
        isPlain = true;
      }
      await post.record({ sequence: reply.sequence, isPlain, stage: 'done', card: { state: card.state, digest } });
    }
    return (post.shown?.isPlain ? plainCard(context, fullPlan) : rich).isCut;
  }

  async function sendFullPlan(post: Post, thread: Required<PostTarget>, context: CardContext): Promise<FullPlanStatus> {
    const name = `${context.card.id}-${planEdition(context.card)}`;
    const content = planText(context);
    try {
      await post.attach(thread, [{ filename: `${name}.txt`, content }]);
      return 'attached';
    } catch (err) {
      if (!(err instanceof SlackFailure)) throw err;
      log.warn({ err, planId: context.card.id }, 'slack upload failed');
      const pages = textPages(content, MAX_PAGES);
      if (pages === undefined && err.retryable) throw err;
      if (pages === undefined) return 'missing';
      for (const [index, page] of pages.entries()) {
        await postOnce(withPost, `${name}:${thread.channel}:${index}`, thread, page);
      }
      return 'posted';
    }
  }

  return async (post, target, context) => {
    const { reply, card } = context;
    if (post.shown !== undefined && post.shown.sequence > reply.sequence) return;
    const isProgress = card.state === 'applying' && post.shown?.card?.state === 'applying';
    if (isProgress && !(await mayEdit(redis, PROGRESS_EDITS))) return;

    const isCut = await draw(post, target, context);
    const edition = planEdition(card);
    const threadTs = target.threadTs ?? post.ts;
    const needsFullPlan = isCut && !isProgress && (post.handouts[edition] ?? 'missing') === 'missing';
    if (!needsFullPlan || threadTs === undefined) return;
    let fullPlan: FullPlanStatus = 'missing';
    try {
      fullPlan = await sendFullPlan(post, { channel: post.channel ?? target.channel, threadTs }, context);
    } finally {
      await post.recordFullPlan(edition, fullPlan);
      await draw(post, target, context);
    }
  };
}

/** Names the version of the full plan to send: `plan` before the decision, or `outcome` once the steps have results. */
function planEdition({ state }: Card): string {
  return HAS_OUTCOMES.has(state) ? 'outcome' : 'plan';
}
