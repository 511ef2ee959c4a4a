import { setTimeout as sleep } from 'node:timers/promises';
import type { KnownBlock } from '@slack/types';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { CardState } from '#libs/messages';
import { isRefusal, SlackFailure, type SlackApi } from './api.ts';
import type { Self } from './directory.ts';
import { withLease } from './lease.ts';
import { POST_RETENTION_SECONDS } from './retention.ts';

/** A short pause is waited out here, so that a burst in one channel does not use up the queue's retries. */
const PATIENCE_MS = 4_000;
/** When Slack comes out of a stall, it may answer the search before it carries out the post. */
const SECOND_LOOK_MS = 1_500;
const CLOCK_SKEW_SECONDS = 600;
/** Someone deleted the message, or the workspace limits editing. */
const UNEDITABLE = new Set(['message_not_found', 'cant_update_message', 'edit_window_closed']);
export const INERT = { parse: 'none', link_names: false, unfurl_links: false, unfurl_media: false } as const;

export interface Place {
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

/** What became of the full text of a plan that its card cannot hold. */
const Handout = z.enum(['attached', 'posted', 'missing']);
export type Handout = z.infer<typeof Handout>;

const PostState = z.object({
  ts: z.string().optional(),
  /** When a post was sent whose result is not known, in Unix seconds. */
  sentAt: z.number().optional(),
  /** The file name that an upload with an unknown result can be recognized by. */
  uploading: z.string().optional(),
  /** What the message shows, and whether anything remains to be done for it. */
  shown: z
    .object({
      sequence: z.int(),
      isPlain: z.boolean(),
      stage: z.enum(['posted', 'told', 'done']),
      card: z.object({ state: CardState, digest: z.string() }).optional(),
    })
    .optional(),
  handouts: z.record(z.string(), Handout).optional(),
});
type PostState = z.infer<typeof PostState>;
export type Shown = NonNullable<PostState['shown']>;

const Page = z.object({
  messages: z.array(
    z.object({
      ts: z.string(),
      user: z.string().optional(),
      bot_id: z.string().nullish(),
      metadata: z.object({ event_payload: z.object({ id: z.unknown().optional() }).optional() }).optional(),
      files: z.array(z.object({ name: z.string().optional() })).default([]),
    }),
  ),
});
type Found = z.infer<typeof Page>['messages'][number];

/** One message of ours, held by one replica at a time. */
export interface Post {
  readonly ts: string | undefined;
  readonly shown: Shown | undefined;
  readonly handouts: Record<string, Handout>;
  /** Posts the message the first time, and edits it from then on. */
  show(place: Place, content: Content): Promise<void>;
  attach(place: Required<Place>, files: Attachment[]): Promise<void>;
  record(shown: Shown): Promise<void>;
  recordHandout(edition: string, handout: Handout): Promise<void>;
}

export type WithPost = (id: string, work: (post: Post) => Promise<void>) => Promise<void>;

/** For a message that is never edited. */
export function postOnce(withPost: WithPost, id: string, place: Place, content: Content): Promise<void> {
  return withPost(id, async (post) => {
    if (post.shown !== undefined) return;
    await post.show(place, content);
    await post.record({ sequence: 0, isPlain: false, stage: 'done' });
  });
}

export function createPosts(api: SlackApi, redis: Redis, self: Self): WithPost {
  /** Slack has no idempotency key, so after an unclear result we look for what we may have sent. */
  async function find(
    { channel, threadTs }: Place,
    matches: (message: Found) => boolean,
    sentAt = 0,
  ): Promise<string | undefined> {
    const method = threadTs === undefined ? 'conversations.history' : 'conversations.replies';
    const range = threadTs === undefined ? { oldest: String(sentAt - CLOCK_SKEW_SECONDS) } : { ts: threadTs };
    try {
      return await api(method, async (client) => {
        for await (const page of client.paginate(method, { channel, ...range, include_all_metadata: true })) {
          const ours = Page.parse(page).messages.filter(
            ({ user, bot_id }) => user === self.user || bot_id === self.bot,
          );
          const found = ours.find(matches);
          if (found) return found.ts;
        }
        return undefined;
      });
    } catch (error) {
      // Where we may not look, a second message is better than none.
      if (isRefusal(error)) return undefined;
      throw error;
    }
  }

  async function open(id: string): Promise<Post> {
    const key = `slack:post:${id}`;
    let state = PostState.parse(JSON.parse((await redis.get(key)) ?? '{}'));

    async function save(change: PostState): Promise<void> {
      state = { ...state, ...change };
      await redis.set(key, JSON.stringify(state), 'EX', POST_RETENTION_SECONDS);
    }

    async function create({ channel, threadTs }: Place, content: Content): Promise<void> {
      await save({ ts: undefined, sentAt: Math.floor(Date.now() / 1000) });
      const metadata = { event_type: 'opsgate_post', event_payload: { id } };
      const message = { channel, thread_ts: threadTs, ...content, ...INERT, metadata };
      try {
        const { ts } = await api(`chat.postMessage:${channel}`, ({ chat }) => chat.postMessage(message), PATIENCE_MS);
        await save({ ts, sentAt: undefined });
      } catch (error) {
        if (error instanceof SlackFailure && !error.unclear) await save({ sentAt: undefined });
        throw error;
      }
    }

    return {
      get shown() {
        return state.shown;
      },
      get ts() {
        return state.ts;
      },
      get handouts() {
        return state.handouts ?? {};
      },
      record: (shown) => save({ shown }),
      recordHandout: (edition, handout) => save({ handouts: { ...state.handouts, [edition]: handout } }),

      async show(place, content) {
        if (state.sentAt !== undefined) {
          const look = (): Promise<string | undefined> =>
            find(place, ({ metadata }) => metadata?.event_payload?.id === id, state.sentAt);
          const ts = (await look()) ?? (await sleep(SECOND_LOOK_MS).then(look));
          await save({ ts, sentAt: undefined });
        }
        if (state.ts === undefined) return create(place, content);
        const edit = { channel: place.channel, ts: state.ts, ...content, ...INERT };
        try {
          await api('chat.update', ({ chat }) => chat.update(edit), PATIENCE_MS);
        } catch (error) {
          if (!isRefusal(error) || !UNEDITABLE.has(error.reason)) throw error;
          await create(place, content);
        }
      },

      async attach(place, files) {
        const uploading = files[0]?.filename;
        const carriesIt = (message: Found): boolean => message.files.some(({ name }) => name === uploading);
        if (state.uploading === uploading && (await find(place, carriesIt))) return;
        await save({ uploading });
        const upload = { channel_id: place.channel, thread_ts: place.threadTs, file_uploads: files };
        await api('files.upload', (client) => client.filesUploadV2(upload), PATIENCE_MS);
      },
    };
  }

  return (id, work) => withLease(redis, `slack:lease:${id}`, async () => work(await open(id)));
}
