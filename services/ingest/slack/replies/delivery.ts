// Brings Slack up to date with a request's latest reply: its progress, its answer, its cards or its triage.
import type { Redis } from 'ioredis';
import type { Logger, Phrase } from '#libs/base';
import { isFinal, redirectedTo, replyDestination, whoAsked, type Reply, type SlackThread } from '#libs/messages';
import { isPrivate } from '../../replies/private-replies.ts';
import type { ReplyPoster } from '../../replies/relay.ts';
import { isContentRefusal, isRefusal, SlackFailure } from '../client/api.ts';
import type { Directory } from '../client/directory.ts';
import { mayEdit, PROGRESS_EDITS, type PostTarget, type Post, type WithPost } from '../posts/posts.ts';
import type { Shown } from '../posts/state.ts';
import { plainView, richView } from '../view/answer.ts';
import { noteContent } from '../view/pages.ts';
import type { ShowCards } from './cards.ts';
import { withNames } from './names.ts';
import { notSentPrivately, SENT_PRIVATELY, type PrivateThreads } from './private-threads.ts';

const FILE_NOT_READ: Phrase = {
  en: 'The attached file was not read. I read a file only to import DNS records, with the words "import this into example.com". For anything else, ask without the file, and paste any text that the question needs.',
  ko: '첨부 파일은 읽지 않았습니다. 파일은 "이 파일 example.com에 등록해줘"처럼 DNS 레코드를 가져올 때만 읽습니다. 다른 요청은 파일 없이 보내고, 필요한 내용은 글로 붙여 넣어 주세요.',
};

interface DeliveryOptions {
  withPost: WithPost;
  showCards: ShowCards;
  showTriage: (reply: Reply) => Promise<void>;
  privateThreads: Pick<PrivateThreads, 'open'>;
  directory: Pick<Directory, 'person'>;
  redis: Redis;
  log: Logger;
}

export function createDelivery(options: DeliveryOptions): ReplyPoster['deliver'] {
  const { withPost, showCards, showTriage, privateThreads, directory, redis, log } = options;

  async function showReply(post: Post, target: PostTarget, reply: Reply): Promise<Shown> {
    let isPlain = false;
    try {
      await post.show(target, richView(reply).content);
    } catch (err) {
      if (!isContentRefusal(err)) throw err;
      log.warn({ err, requestId: reply.request.id }, 'slack refused the blocks; sending text');
      await post.show(target, plainView(reply).content);
      isPlain = true;
    }
    const shown = { sequence: reply.sequence, isPlain, stage: 'posted' } as const;
    await post.record(shown);
    return shown;
  }

  /** Uploads what the message could not hold. If that fails, the message says so until a retry succeeds. */
  async function attachFiles(post: Post, target: Required<PostTarget>, reply: Reply, shown: Shown): Promise<void> {
    const view = shown.isPlain ? plainView : richView;
    const files = view(reply).files();
    try {
      if (files.length > 0) await post.attach(target, files);
    } catch (err) {
      if (!(err instanceof SlackFailure)) throw err;
      log.warn({ err, requestId: reply.request.id }, 'slack upload failed');
      await post.record({ ...shown, stage: 'told' });
      await post.show(target, view(reply, err.reason).content);
      if (err.retryable) throw err;
      return post.record({ ...shown, stage: 'done' });
    }
    if (shown.stage === 'told') await post.show(target, view(reply).content);
    await post.record({ ...shown, stage: 'done' });
  }

  async function showAnswer(post: Post, reply: Reply): Promise<void> {
    const target = replyDestination(reply.request);
    if (target.kind !== 'thread') return;
    let { shown } = post;
    if (
      shown === undefined ||
      (shown.sequence < reply.sequence && (isFinal(reply) || (await mayEdit(redis, PROGRESS_EDITS))))
    ) {
      shown = await showReply(post, target, reply);
    }
    if (shown.sequence === reply.sequence && shown.stage !== 'done') await attachFiles(post, target, reply, shown);
  }

  async function show(post: Post, reply: Reply): Promise<void> {
    if (reply.triage) {
      await showAnswer(post, { ...reply, answer: { ...reply.answer, tables: [] } });
      return showTriage(reply);
    }
    if (!reply.cards?.length) return showAnswer(post, reply);
    await showCards(post, reply, reply.cards);
    // The program's result gets a message of its own, so that no copy of a card can contain the result.
    await withPost(`${post.id}:result:${reply.cards.length}`, async (result) => {
      if (result.shown !== undefined || hasResult(reply)) await showAnswer(result, reply);
    });
  }

  /** Shows the reply as if it had been asked for in a direct message. Returns Slack's refusal, if there is one. */
  async function showToAsker(reply: Reply, askedIn: SlackThread): Promise<SlackFailure | undefined> {
    const { request } = reply;
    try {
      const thread = await privateThreads.open(request, askedIn.channel);
      const moved = { ...reply, request: redirectedTo(request, thread) };
      await withPost(`${request.id}:private`, (post) => show(post, moved));
      return undefined;
    } catch (err) {
      if (!isRefusal(err)) throw err;
      log.warn({ err, requestId: request.id }, 'slack refused a direct message');
      return err;
    }
  }

  /** Sends the reply by direct message. The post in the channel only says where it went. */
  async function showPrivately(post: Post, reply: Reply, askedIn: SlackThread): Promise<void> {
    const { request, sequence } = reply;
    const refusal = await showToAsker(reply, askedIn);
    const privately = refusal ? 'refused' : 'sent';
    if (post.shown?.privately === privately) return;
    const note = refusal ? notSentPrivately(refusal.reason) : SENT_PRIVATELY;
    await post.show(askedIn, noteContent(note[request.language]));
    await post.record({ sequence, isPlain: false, stage: 'done', privately });
  }

  return (requestId, latest) =>
    withPost(requestId, async (post) => {
      // The reply is read while the message is locked, so that a newer reply that came during the wait is the one
      // shown.
      const stored = await latest();
      if (stored === undefined) return;
      const reply = await withNames(directory, withFileNotice(stored));
      const askedIn = replyDestination(reply.request);
      if (askedIn.kind !== 'thread' || !askedIn.isShared) return show(post, reply);
      if (isPrivate(reply) || post.shown?.privately) return showPrivately(post, reply, askedIn);
      await show(post, reply).catch(async (error: unknown) => {
        // The thread may be locked, for example. The asker still gets the reply, and the dead letter tells an admin.
        if (isRefusal(error) && isFinal(reply)) await showToAsker(reply, askedIn);
        throw error;
      });
    });
}

function hasResult({ answer: { paragraphs, facts, tables, series } }: Reply): boolean {
  return [paragraphs, facts, tables, series].some((parts) => parts?.length);
}

/**
 * Adds a notice that attached files were not read. Otherwise the asker would assume that the reply is about the file.
 */
function withFileNotice(reply: Reply): Reply {
  const { request, evidence } = reply;
  const principal = whoAsked(request);
  if (principal.kind !== 'member' || !principal.sentFiles) return reply;
  return { ...reply, evidence: { ...evidence, notices: [FILE_NOT_READ[request.language], ...evidence.notices] } };
}
