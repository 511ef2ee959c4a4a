import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { Logger } from '#libs/base';
import type { Card } from '#libs/messages';
import { isContentRefusal, SlackFailure } from './api.ts';
import type { Handout } from './post-state.ts';
import { postOnce, type Place, type Post, type WithPost } from './posts.ts';
import { mayEditProgress } from './progress.ts';
import { plainCard, planText, richCard, textPages, type Scene } from './view/index.ts';

/** More would bury the thread. */
const MAX_PAGES = 20;
const HAS_OUTCOMES = new Set<Card['state']>(['applied', 'partly_applied', 'failed']);

/** Brings one message up to date with its card, and puts the full plan in its thread when the card cannot hold it. */
export type ShowCard = (post: Post, place: Place, scene: Scene) => Promise<void>;

export function createCardPost(withPost: WithPost, redis: Redis, log: Logger): ShowCard {
  /** Returns whether the message leaves part of the plan out. */
  async function draw(post: Post, place: Place, scene: Scene): Promise<boolean> {
    const { reply, card } = scene;
    const handout = post.handouts[editionOf(card)];
    const rich = richCard(scene, handout);
    const digest = hash('sha256', JSON.stringify(rich.content));
    if (post.shown?.card?.digest !== digest) {
      let isPlain = false;
      try {
        await post.show(place, rich.content);
      } catch (err) {
        if (!isContentRefusal(err)) throw err;
        log.warn({ err, planId: card.id }, 'slack refused a card; sending text');
        await post.show(place, plainCard(scene, handout).content);
        isPlain = true;
      }
      await post.record({ sequence: reply.sequence, isPlain, stage: 'done', card: { state: card.state, digest } });
    }
    return (post.shown?.isPlain ? plainCard(scene, handout) : rich).isCut;
  }

  async function handOut(post: Post, thread: Required<Place>, scene: Scene): Promise<Handout> {
    const name = `${scene.card.id}-${editionOf(scene.card)}`;
    const content = planText(scene);
    try {
      await post.attach(thread, [{ filename: `${name}.txt`, content }]);
      return 'attached';
    } catch (err) {
      if (!(err instanceof SlackFailure)) throw err;
      log.warn({ err, planId: scene.card.id }, 'slack upload failed');
      const pages = textPages(content, MAX_PAGES);
      if (pages === undefined && err.retryable) throw err;
      if (pages === undefined) return 'missing';
      for (const [index, page] of pages.entries()) {
        await postOnce(withPost, `${name}:${thread.channel}:${index}`, thread, page);
      }
      return 'posted';
    }
  }

  return async (post, place, scene) => {
    const { reply, card } = scene;
    if (post.shown !== undefined && post.shown.sequence > reply.sequence) return;
    const isProgress = card.state === 'applying' && post.shown?.card?.state === 'applying';
    if (isProgress && !(await mayEditProgress(redis))) return;

    const isCut = await draw(post, place, scene);
    const edition = editionOf(card);
    const threadTs = place.threadTs ?? post.ts;
    const isOwed = isCut && !isProgress && (post.handouts[edition] ?? 'missing') === 'missing';
    if (!isOwed || threadTs === undefined) return;
    let handout: Handout = 'missing';
    try {
      handout = await handOut(post, { channel: post.channel ?? place.channel, threadTs }, scene);
    } finally {
      await post.recordHandout(edition, handout);
      await draw(post, place, scene);
    }
  };
}

/** The full plan goes out once to be decided on, and once more with the outcome of each step. */
function editionOf({ state }: Card): string {
  return HAS_OUTCOMES.has(state) ? 'outcome' : 'plan';
}
