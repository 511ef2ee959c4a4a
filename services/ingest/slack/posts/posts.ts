// Posts and edits Slack messages so that each exists exactly once, although deliveries are repeated, replicas race, and
// Slack's answers can be lost. Each message has an id of our own, under which Redis remembers its state.
import type { KnownBlock } from '@slack/types';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { isContentRefusal, MAX_PAUSE_MS, SlackFailure, type SlackApi } from '../client/api.ts';
import type { Duplicates, MessageRef } from './duplicates.ts';
import { withLease, type Lease, type LeaseTimings } from './lease.ts';
import type { FindPost } from './search.ts';
import {
  POST_RETENTION_SECONDS,
  postKey,
  readPostState,
  type FullPlanStatus,
  type PostState,
  type Shown,
  type PostStamp,
} from './state.ts';

const MAX_UNCLEAR_EDITS = 50;
/**
 * After this many edits in a row fail with `update_failed`, the message is replaced. Another edit is unlikely to work.
 */
const MAX_FAILED_EDITS = 3;
/** Keeps Slack from turning any text into a mention or a link preview. */
export const INERT = { parse: 'none', link_names: false, unfurl_links: false, unfurl_media: false } as const;

/** Slack allows an app 50 edits a minute. Edits that can wait each get a share, so that results are not delayed. */
export const PROGRESS_EDITS = { key: 'slack:progress-edits', edits: 5, seconds: 10 };
export const BULLETIN_EDITS = { key: 'slack:bulletin-edits', edits: 8, seconds: 30 };

const Posted = z.object({ channel: z.string(), ts: z.string() });

export interface PostTarget {
  channel: string;
  threadTs?: string;
}

export interface Content {
  text: string;
  blocks: KnownBlock[];
}

export interface Attachment {
  filename: string;
  content: string;
}

/** One message of ours, held by one replica at a time. */
export interface Post {
  readonly id: string;
  readonly ts: string | undefined;
  readonly channel: string | undefined;
  readonly shown: Shown | undefined;
  readonly handouts: Record<string, FullPlanStatus>;
  /**
   * Posts the message the first time, and edits it after that. If Slack refuses the edit, a new message replaces it.
   */
  show(target: PostTarget, content: Content): Promise<MessageRef>;
  attach(target: Required<PostTarget>, files: Attachment[]): Promise<void>;
  /** Records what the message shows. Passing undefined makes the next delivery draw the message again. */
  record(shown: Shown | undefined): Promise<void>;
  recordFullPlan(edition: string, fullPlan: FullPlanStatus): Promise<void>;
}

/** Runs `work` on the message with this id, while no other replica can write it. */
export type WithPost = <T>(id: string, work: (post: Post) => Promise<T>) => Promise<T>;

/** Counts an edit that can wait, and returns whether it is within its share. */
export async function mayEdit(redis: Redis, { key, edits, seconds }: typeof PROGRESS_EDITS): Promise<boolean> {
  const results = await redis.multi().incr(key).expire(key, seconds, 'NX').exec();
  return Number(results?.[0]?.[1]) <= edits;
}

/** Posts a message that is never edited. Does nothing if the message has already been posted. */
export function postOnce(withPost: WithPost, id: string, target: PostTarget, content: Content): Promise<void> {
  return withPost(id, async (post) => {
    if (post.shown !== undefined) return;
    await post.show(target, content);
    await post.record({ sequence: 0, isPlain: false, stage: 'done' });
  });
}

interface PostsOptions {
  api: SlackApi;
  redis: Redis;
  find: FindPost;
  duplicates: Duplicates;
  timings: LeaseTimings;
  now: () => number;
}

export function createPosts({ api, redis, find, duplicates, timings, now }: PostsOptions): WithPost {
  async function open(id: string, lease: Lease): Promise<Post> {
    let state = await readPostState(redis, id);
    const stamp = (): PostStamp => ({ id, generation: state.generation, edit: state.edit });
    const stamped = (content: Content) =>
      ({ ...content, ...INERT, metadata: { event_type: 'opsgate_post', event_payload: stamp() } }) as const;

    async function save(change: Partial<PostState>): Promise<void> {
      state = { ...state, ...change };
      await lease.write(postKey(id), JSON.stringify(state), POST_RETENTION_SECONDS);
    }

    /** Looks for the message of an earlier post whose outcome was unclear. */
    async function findUnconfirmed(target: PostTarget): Promise<MessageRef | undefined> {
      const known = await duplicates.first(stamp());
      if (known) return known;
      const ts = await find(
        target,
        ({ metadata }) => metadata?.event_payload?.id === id && metadata.event_payload.generation === state.generation,
        state.sentAt,
      );
      return ts === undefined ? undefined : duplicates.report(stamp(), { channel: target.channel, ts });
    }

    async function create(target: PostTarget, content: Content): Promise<MessageRef> {
      const { channel, threadTs } = target;
      await save({ sentAt: Math.floor(now() / 1000) });
      const message = { channel, thread_ts: threadTs, ...stamped(content) };
      const sent = await api(
        `chat.postMessage:${channel}`,
        async ({ chat }) => Posted.parse(await chat.postMessage(message)),
        MAX_PAUSE_MS,
      ).catch(async (error: unknown) => {
        if (error instanceof SlackFailure && !error.unclear) await save({ sentAt: undefined });
        throw error;
      });
      const first = await duplicates.report(stamp(), sent);
      await save({ ...first, sentAt: undefined });
      return first.ts === sent.ts ? sent : edit(target, first.ts, content);
    }

    async function edit(target: PostTarget, ts: string, content: Content): Promise<MessageRef> {
      const earlier = state.unclearEdits.slice(-MAX_UNCLEAR_EDITS);
      await save({ edit: state.edit + 1, unclearEdits: [...earlier, state.edit + 1] });
      const message = { channel: state.channel ?? target.channel, ts, ...stamped(content) };
      try {
        await api('chat.update', ({ chat }) => chat.update(message), MAX_PAUSE_MS);
        await save({ unclearEdits: earlier });
        return { channel: message.channel, ts };
      } catch (error) {
        if (!(error instanceof SlackFailure)) throw error;
        if (!error.unclear) await save({ unclearEdits: earlier });
        if (!needsNewMessage(error, content)) throw error;
        await save({ ts: undefined, generation: state.generation + 1, replaced: ts });
        return create(target, content);
      }
    }

    function needsNewMessage(error: SlackFailure, { blocks }: Content): boolean {
      if (error.reason === 'update_failed')
        return state.unclearEdits.at(-MAX_FAILED_EDITS) === state.edit - MAX_FAILED_EDITS + 1;
      // If Slack refused the blocks, it would refuse them in a new message too. The caller tries plain text next.
      return !error.retryable && !(isContentRefusal(error) && blocks.length > 0);
    }

    return {
      id,
      get shown() {
        return state.shown;
      },
      get ts() {
        return state.ts;
      },
      get channel() {
        return state.channel;
      },
      get handouts() {
        return state.handouts ?? {};
      },
      record: (shown) => save({ shown }),
      recordFullPlan: (edition, fullPlan) => save({ handouts: { ...state.handouts, [edition]: fullPlan } }),

      async show(target, content) {
        if (state.sentAt !== undefined) await save({ ...(await findUnconfirmed(target)), sentAt: undefined });
        const sent = await (state.ts === undefined ? create(target, content) : edit(target, state.ts, content));
        if (state.replaced !== undefined) {
          await duplicates.remove({ ...sent, ts: state.replaced });
          await save({ replaced: undefined });
        }
        return sent;
      },

      async attach(target, files) {
        const uploading = files[0]?.filename;
        if (state.uploading === uploading) {
          await duplicates.expectFiles(files.map(({ filename }) => filename));
          if (await find(target, (message) => message.files.some(({ name }) => name === uploading))) return;
        }
        await save({ uploading });
        const upload = { channel_id: target.channel, thread_ts: target.threadTs, file_uploads: files };
        await api('files.upload', (client) => client.filesUploadV2(upload), MAX_PAUSE_MS);
      },
    };
  }

  return (id, work) => withLease(redis, `slack:lease:${id}`, timings, async (lease) => work(await open(id, lease)));
}
