// Brings Slack up to date with a thread of bulletins: each is posted once, in order, and edited to its latest edition.
import type { Redis } from 'ioredis';
import type { Logger } from '#libs/base';
import { requestText, sourcesUsed, whoAsked, type Place, type SlackThread } from '#libs/messages';
import type { ChannelRecord } from '#libs/signals';
import type { KeptBulletin } from '../../bulletins/bulletin.ts';
import type { BulletinPoster } from '../../bulletins/bulletins.ts';
import type { BulletinStore } from '../../bulletins/store.ts';
import type { Results } from '../../results/results.ts';
import type { Access } from '../access/access.ts';
import { isContentRefusal, SlackFailure } from '../client/api.ts';
import type { Directory, Self } from '../client/directory.ts';
import { BULLETIN_EDITS, mayEdit, type Post, type PostTarget, type WithPost } from '../posts/posts.ts';
import { readPostState } from '../posts/state.ts';
import { threadConversation } from '../questions/threads.ts';
import { bulletinView } from '../view/bulletin.ts';

const EDIT_WAIT_MS = 5_000;

interface BulletinOptions {
  self: Self;
  store: Pick<BulletinStore, 'read' | 'replies'>;
  results: Pick<Results, 'addTurn'>;
  access: Pick<Access, 'isGrantedTo'>;
  directory: Pick<Directory, 'channel'>;
  channels: Pick<ChannelRecord, 'note'>;
  withPost: WithPost;
  redis: Redis;
  log: Logger;
}

export function createBulletinPoster(options: BulletinOptions): BulletinPoster['showBulletins'] {
  const { self, store, results, access, directory, channels, withPost, redis, log } = options;

  /** A bulletin can wait for hours, in which its channel may be shared with outsiders or lose a grant. */
  async function mayShow({ id, place, sources }: KeptBulletin): Promise<boolean> {
    if (place.kind !== 'channel') return place.kind === 'direct';
    const { isSharedExternally, isPrivate } = await directory.channel(place.channel);
    await channels.note(place.channel, !isPrivate);
    const isAllowed = !isSharedExternally && sources.every((source) => access.isGrantedTo(place.channel, source));
    if (!isAllowed) log.warn({ bulletinId: id, channel: place.channel }, 'a bulletin was kept out of its channel');
    return isAllowed;
  }

  /** Makes what the bulletin read the latest turn of its thread, so that a follow-up there edits it. */
  async function openFollowUps(thread: SlackThread, { shown }: KeptBulletin): Promise<void> {
    const { request, form, recipe, rows, programs } = shown;
    if (!form && !recipe && !programs) return;
    const asker = whoAsked(request);
    const watch = asker.kind === 'watch' ? asker.of : undefined;
    const turn = { id: request.id, text: requestText(request), form, recipe, rows, code: programs?.at(-1) };
    await results.addTurn(threadConversation(self, thread), {
      ...turn,
      watch,
      isUnasked: true,
      sources: sourcesUsed(shown),
    });
  }

  async function draw(post: Post, target: PostTarget, bulletin: KeptBulletin): Promise<void> {
    let isPlain = false;
    const sent = await post.show(target, bulletinView(bulletin, false).content).catch((err: unknown) => {
      if (!isContentRefusal(err)) throw err;
      log.warn({ err, bulletinId: bulletin.id }, 'slack refused the blocks; sending text');
      isPlain = true;
      return post.show(target, bulletinView(bulletin, true).content);
    });
    const thread = { channel: sent.channel, threadTs: target.threadTs ?? sent.ts };
    await openFollowUps(thread, bulletin);
    const files = bulletinView(bulletin, isPlain).files();
    try {
      if (files.length > 0) await post.attach(thread, files);
    } catch (err) {
      if (!(err instanceof SlackFailure) || err.retryable) throw err;
      await post.show(target, bulletinView(bulletin, isPlain, err.reason).content);
    }
    await post.record({ sequence: bulletin.edition, isPlain, stage: 'done' });
  }

  /** Returns false if an edit has to wait. By then later editions may have come, and one edit shows them all. */
  async function show({ id, edition }: KeptBulletin, target: PostTarget): Promise<boolean> {
    if ((await readPostState(redis, id)).shown?.sequence === edition) return true;
    return withPost(id, async (post) => {
      const latest = await store.read(id);
      if (!latest || post.shown?.sequence === latest.edition || !(await mayShow(latest))) return true;
      if (post.shown && !(await mayEdit(redis, BULLETIN_EDITS))) return false;
      await draw(post, target, latest);
      return true;
    });
  }

  return async (id) => {
    const bulletin = await store.read(id);
    if (!bulletin) return;
    const first = (bulletin.under !== undefined && (await store.read(bulletin.under))) || bulletin;
    const top = { channel: addressOf(first.place) };
    const isShown = [await show(first, top)];

    const { channel = top.channel, ts: threadTs } = await readPostState(redis, first.id);
    const { replies } = await store.replies(first.id);
    const isListed = [first, ...replies].some((each) => each.id === id);
    for (const reply of isListed ? replies : [bulletin]) isShown.push(await show(reply, { channel, threadTs }));
    if (isShown.includes(false)) throw new SlackFailure('ratelimited', { retryAfterMs: EDIT_WAIT_MS });
  };
}

/** A member's id addresses that member's direct messages. */
function addressOf(place: Place): string {
  return place.kind === 'channel' ? place.channel : place.kind === 'direct' ? place.user : '';
}
