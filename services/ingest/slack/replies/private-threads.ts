import type { Redis } from 'ioredis';
import { clip, type Phrase } from '#libs/base';
import { isDirectChannel, requestText, type Request, type SlackThread } from '#libs/messages';
import { slackUserId } from '../client/directory.ts';
import type { WithPost } from '../posts/posts.ts';
import { POST_RETENTION_SECONDS } from '../posts/state.ts';
import { noteContent } from '../view/pages.ts';

const QUOTED_CHARS = 500;

/**
 * A private thread is a thread in the asker's direct messages. A reply goes there when the channel may not read it, or
 * when Slack refuses to post it in the channel.
 */
export interface PrivateThreads {
  /**
   * Returns the thread, and starts it with a quote of the question if needed. `channel` is where the question was
   * asked.
   */
  open(request: Request, channel: string): Promise<SlackThread>;
  /**
   * The channel whose rights apply to a click. In a private thread, that is the channel where the question was asked.
   */
  channelForRights(thread: SlackThread): Promise<string>;
}

export function createPrivateThreads(withPost: WithPost, redis: Redis): PrivateThreads {
  const askedInKey = ({ channel, threadTs }: SlackThread): string => `slack:asked-in:${channel}:${threadTs}`;

  return {
    open: (request, channel) =>
      withPost(`${request.id}:question`, async (post) => {
        const member = slackUserId(request.asker.id) ?? request.asker.id;
        const sent =
          post.channel && post.ts
            ? { channel: post.channel, ts: post.ts }
            : await post.show({ channel: member }, noteContent(heading(request)[request.language]));
        const thread = { channel: sent.channel, threadTs: sent.ts };
        await redis.set(askedInKey(thread), channel, 'EX', POST_RETENTION_SECONDS);
        return thread;
      }),

    channelForRights: async (thread) =>
      (isDirectChannel(thread.channel) && (await redis.get(askedInKey(thread)))) || thread.channel,
  };
}

function heading(request: Request): Phrase {
  const question = clip(requestText(request), QUOTED_CHARS);
  return {
    en: `You asked in a channel: “${question}”\nThe reply is in this message's thread, for you alone. Follow up where you asked.`,
    ko: `채널에서 하신 질문: “${question}”\n답변은 이 메시지의 스레드에 있으며 본인만 볼 수 있습니다. 후속 질문은 처음 질문한 곳에서 이어 주세요.`,
  };
}

export const SENT_PRIVATELY: Phrase = {
  en: 'I replied by direct message, because this uses a source that is granted to you and not to this channel.',
  ko: '이 채널에는 권한이 없고 질문하신 분에게만 권한이 있는 소스를 사용해서 DM으로 답변했습니다.',
};

export function notSentPrivately(reason: string): Phrase {
  return {
    en: `This uses a source that is granted to you and not to this channel, and Slack refused my direct message to you (${reason}). Ask an admin to turn on the app's Messages tab, or to grant the source to this channel.`,
    ko: `이 채널에는 권한이 없는 소스를 사용한 답변인데 Slack이 DM 전송을 거부했습니다(${reason}). 관리자에게 앱의 메시지 탭 활성화 또는 이 채널의 소스 권한 부여를 요청해 주세요.`,
  };
}
