import type { Redis } from 'ioredis';
import { clip, type Phrase } from '#libs/base';
import { requestText, type Request } from '#libs/messages';
import { isDirectChannel } from '../privacy.ts';
import type { Place, WithPost } from './posts.ts';
import { POST_RETENTION_SECONDS } from './retention.ts';
import { noteContent } from './view/index.ts';

const QUOTED_CHARS = 500;

/** The threads, in an asker's direct messages, of replies that the asker's channel may not read or will not take. */
export interface PrivateThreads {
  /** Begins one with the question, the first time. `channel` is where it was asked. */
  open(request: Request, channel: string): Promise<Required<Place>>;
  /** The channel whose rights hold for a click: in a private thread, those that the question was asked with. */
  channelOf(place: Required<Place>): Promise<string>;
}

export function createPrivateThreads(withPost: WithPost, redis: Redis): PrivateThreads {
  const keyOf = ({ channel, threadTs }: Required<Place>): string => `slack:asked-in:${channel}:${threadTs}`;

  return {
    open: (request, channel) =>
      withPost(`${request.id}:question`, async (post) => {
        const member = request.asker.id.slice('slack:'.length);
        const sent =
          post.channel && post.ts
            ? { channel: post.channel, ts: post.ts }
            : await post.show({ channel: member }, noteContent(heading(request)[request.language]));
        const thread = { channel: sent.channel, threadTs: sent.ts };
        await redis.set(keyOf(thread), channel, 'EX', POST_RETENTION_SECONDS);
        return thread;
      }),

    channelOf: async (place) => (isDirectChannel(place.channel) && (await redis.get(keyOf(place)))) || place.channel,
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
