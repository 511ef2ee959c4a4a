// Decides where a notice is posted: in its change's thread, and for some kinds where the approvers see it too.
import type { Logger } from '#libs/base';
import type { Policy } from '#libs/config';
import { replyDestination, type Notice, type Reply } from '#libs/messages';
import { isPrivate } from '../../replies/private-replies.ts';
import type { ReplyPoster } from '../../replies/relay.ts';
import type { Results } from '../../results/results.ts';
import type { Access } from '../access/access.ts';
import { isRefusal } from '../client/api.ts';
import { displayName, expandRecipients, type Directory } from '../client/directory.ts';
import { postOnce, type Content, type PostTarget, type WithPost } from '../posts/posts.ts';
import { withMentions } from '../view/mentions.ts';
import { noticeContent } from '../view/notice.ts';
import { isKeptFrom } from './cards.ts';
import type { PrivateThreads } from './private-threads.ts';

const FOR_APPROVERS: Notice['kind'][] = ['approved_alone', 'not_lifted'];
const MEMBER = /\bslack:[UW][A-Z\d]+/;

interface NoticeOptions {
  policy: Policy['slack'];
  access: Pick<Access, 'isGrantedTo'>;
  results: Pick<Results, 'summary'>;
  privateThreads: Pick<PrivateThreads, 'open'>;
  directory: Directory;
  withPost: WithPost;
  log: Logger;
}

export function createNotifier(options: NoticeOptions): ReplyPoster['notify'] {
  const { policy, access, results, privateThreads, directory, withPost, log } = options;
  const { approvers, approvalsChannel } = policy;

  /** Returns false if Slack refuses, so that one closed channel does not keep the news from the others. */
  async function reached(post: () => Promise<boolean>): Promise<boolean> {
    try {
      return await post();
    } catch (err) {
      if (!isRefusal(err)) throw err;
      log.warn({ err }, 'slack refused a notice');
      return false;
    }
  }

  const tell = ({ id }: Notice, target: PostTarget, content: Content): Promise<boolean> =>
    reached(async () => {
      // A notice can come days after its card, when the channel has since been shared with outsiders.
      if (/^[CG]/.test(target.channel) && (await directory.channel(target.channel)).isSharedExternally) return false;
      await postOnce(withPost, `notice:${id}:${target.channel}:${target.threadTs}`, target, content);
      return true;
    });

  /** Posts the notice where the card is. Returns whether people other than the asker can read it there. */
  async function tellThread(notice: Notice, staysPrivate: boolean, content: Content): Promise<boolean> {
    const thread = replyDestination(notice.request);
    if (thread.kind !== 'thread') return false;
    if (thread.isShared && !staysPrivate) return tell(notice, thread, loudIfFailed(notice, content));
    await reached(async () => {
      const direct = thread.isShared ? await privateThreads.open(notice.request, thread.channel) : thread;
      return tell(notice, direct, content);
    });
    return false;
  }

  const loudIfFailed = ({ kind }: Notice, content: Content): Content =>
    withMentions(content, kind === 'not_lifted' ? approvers : []);

  /** With no stored reply to judge by, only what was asked in a channel, with no grant of one's own, may be copied. */
  function mayCopy(channel: string, { request }: Notice, reply: Reply | undefined): boolean {
    if (!reply) return replyDestination(request).isShared && !request.asker.personalSources;
    return !isKeptFrom(access, channel, reply);
  }

  return async (notice) => {
    const { kind, request } = notice;
    const reply = await results.summary(request.id);
    const text = notice.text[request.language];
    const [actor = ''] = MEMBER.exec(text) ?? [];
    const name = await displayName(directory, actor);
    const content = noticeContent(notice, actor ? text.replaceAll(actor, () => name) : text);

    const staysPrivate = reply ? isPrivate(reply) : request.asker.personalSources !== undefined;
    const isForThread = kind !== 'approved_alone' || approvalsChannel === undefined;
    const isForChannel =
      FOR_APPROVERS.includes(kind) && approvalsChannel !== undefined && mayCopy(approvalsChannel, notice, reply);
    const seen = await Promise.all([
      isForThread && tellThread(notice, staysPrivate, content),
      isForChannel && tell(notice, { channel: approvalsChannel }, loudIfFailed(notice, content)),
    ]);
    if (!FOR_APPROVERS.includes(kind) || seen.includes(true)) return;

    const others = (await expandRecipients(approvers, directory)).filter((id) => `slack:${id}` !== request.asker.id);
    const told = await Promise.all(others.map((channel) => tell(notice, { channel }, content)));
    if (!told.includes(true)) log.warn({ requestId: request.id, kind }, 'a notice reached no approver');
  };
}
