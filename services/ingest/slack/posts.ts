import type { KnownBlock } from '@slack/types';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { isContentRefusal, PATIENCE_MS, SlackFailure, type SlackApi } from './api.ts';
import type { Duplicates, Sent } from './duplicates.ts';
import { withLease, type Lease } from './lease.ts';
import type { FindPost } from './post-search.ts';
import { postKey, readPostState, type Handout, type PostState, type Shown, type Stamp } from './post-state.ts';
import { POST_RETENTION_SECONDS } from './retention.ts';

const MAX_UNCLEAR_EDITS = 50;
/** When this many edits in a row have ended in `update_failed`, the next is unlikely to do better. */
const MAX_FAILED_EDITS = 3;
export const INERT = { parse: 'none', link_names: false, unfurl_links: false, unfurl_media: false } as const;

const Posted = z.object({ channel: z.string(), ts: z.string() });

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

/** One message of ours, held by one replica at a time. */
export interface Post {
  readonly id: string;
  readonly ts: string | undefined;
  readonly channel: string | undefined;
  readonly shown: Shown | undefined;
  readonly handouts: Record<string, Handout>;
  /** Posts the message the first time, and edits it from then on. One that Slack will not edit is replaced. */
  show(place: Place, content: Content): Promise<Sent>;
  attach(place: Required<Place>, files: Attachment[]): Promise<void>;
  /** Undefined has the next delivery draw the message afresh. */
  record(shown: Shown | undefined): Promise<void>;
  recordHandout(edition: string, handout: Handout): Promise<void>;
}

export type WithPost = <T>(id: string, work: (post: Post) => Promise<T>) => Promise<T>;

/** For a message that is never edited. */
export function postOnce(withPost: WithPost, id: string, place: Place, content: Content): Promise<void> {
  return withPost(id, async (post) => {
    if (post.shown !== undefined) return;
    await post.show(place, content);
    await post.record({ sequence: 0, isPlain: false, stage: 'done' });
  });
}

export function createPosts(api: SlackApi, redis: Redis, find: FindPost, duplicates: Duplicates): WithPost {
  async function open(id: string, lease: Lease): Promise<Post> {
    let state = await readPostState(redis, id);
    const stamp = (): Stamp => ({ id, generation: state.generation, edit: state.edit });
    const stamped = (content: Content) =>
      ({ ...content, ...INERT, metadata: { event_type: 'opsgate_post', event_payload: stamp() } }) as const;

    async function save(change: Partial<PostState>): Promise<void> {
      state = { ...state, ...change };
      await lease.write(postKey(id), JSON.stringify(state), POST_RETENTION_SECONDS);
    }

    /** The message that a post with an unclear result has left, if it has left one so far. */
    async function lookBack(place: Place): Promise<Sent | undefined> {
      const known = await duplicates.first(stamp());
      if (known) return known;
      const ts = await find(
        place,
        ({ metadata }) => metadata?.event_payload?.id === id && metadata.event_payload.generation === state.generation,
        state.sentAt,
      );
      return ts === undefined ? undefined : duplicates.report(stamp(), { channel: place.channel, ts });
    }

    async function create(place: Place, content: Content): Promise<Sent> {
      const { channel, threadTs } = place;
      await save({ sentAt: Math.floor(Date.now() / 1000) });
      const message = { channel, thread_ts: threadTs, ...stamped(content) };
      const sent = await api(
        `chat.postMessage:${channel}`,
        async ({ chat }) => Posted.parse(await chat.postMessage(message)),
        PATIENCE_MS,
      ).catch(async (error: unknown) => {
        if (error instanceof SlackFailure && !error.unclear) await save({ sentAt: undefined });
        throw error;
      });
      const first = await duplicates.report(stamp(), sent);
      await save({ ...first, sentAt: undefined });
      return first.ts === sent.ts ? sent : edit(place, first.ts, content);
    }

    async function edit(place: Place, ts: string, content: Content): Promise<Sent> {
      const earlier = state.unclearEdits.slice(-MAX_UNCLEAR_EDITS);
      await save({ edit: state.edit + 1, unclearEdits: [...earlier, state.edit + 1] });
      const message = { channel: state.channel ?? place.channel, ts, ...stamped(content) };
      try {
        await api('chat.update', ({ chat }) => chat.update(message), PATIENCE_MS);
        await save({ unclearEdits: earlier });
        return { channel: message.channel, ts };
      } catch (error) {
        if (!(error instanceof SlackFailure)) throw error;
        if (!error.unclear) await save({ unclearEdits: earlier });
        if (!needsNewMessage(error, content)) throw error;
        await save({ ts: undefined, generation: state.generation + 1, replaced: ts });
        return create(place, content);
      }
    }

    function needsNewMessage(error: SlackFailure, { blocks }: Content): boolean {
      if (error.reason === 'update_failed')
        return state.unclearEdits.at(-MAX_FAILED_EDITS) === state.edit - MAX_FAILED_EDITS + 1;
      // Refused blocks would be refused in a new message too. The caller tries text next.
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
      recordHandout: (edition, handout) => save({ handouts: { ...state.handouts, [edition]: handout } }),

      async show(place, content) {
        if (state.sentAt !== undefined) await save({ ...(await lookBack(place)), sentAt: undefined });
        const sent = await (state.ts === undefined ? create(place, content) : edit(place, state.ts, content));
        if (state.replaced !== undefined) {
          await duplicates.remove({ ...sent, ts: state.replaced });
          await save({ replaced: undefined });
        }
        return sent;
      },

      async attach(place, files) {
        const uploading = files[0]?.filename;
        if (state.uploading === uploading) {
          await duplicates.expectFiles(files.map(({ filename }) => filename));
          if (await find(place, (message) => message.files.some(({ name }) => name === uploading))) return;
        }
        await save({ uploading });
        const upload = { channel_id: place.channel, thread_ts: place.threadTs, file_uploads: files };
        await api('files.upload', (client) => client.filesUploadV2(upload), PATIENCE_MS);
      },
    };
  }

  return (id, work) => withLease(redis, `slack:lease:${id}`, async (lease) => work(await open(id, lease)));
}
