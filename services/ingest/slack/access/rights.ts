// The rights of a member and of a channel when no message or click vouches for either.
import type { Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import { refused, type Refusal, type SlackRights } from '../../bulletins/rights.ts';
import { isRefusal } from '../client/api.ts';
import type { Directory } from '../client/directory.ts';
import type { Access } from './access.ts';

/** Stands for a member's direct messages. Rights there do not depend on the conversation's own id. */
const DIRECT = 'D';

const SHARED: Phrase = {
  en: 'The channel is shared with another organization.',
  ko: '채널이 외부 조직과 공유되어 있습니다.',
};
const mayNotAsk = (user: string): Phrase => ({
  en: `${user} has left the workspace, or may no longer ask here.`,
  ko: `${user} 님이 워크스페이스를 떠났거나 더 이상 이곳에서 질문할 권한이 없습니다.`,
});

interface RightsOptions {
  policy: Pick<Policy, 'slack' | 'grants'>;
  defaultSources: string[];
  access: Pick<Access, 'toAsk' | 'isGrantedTo'>;
  directory: Pick<Directory, 'channel'>;
}

export function createSlackRights({ policy, defaultSources, access, directory }: RightsOptions): SlackRights {
  const unknownToSlack =
    (about: Refusal['about'], id: string) =>
    (error: unknown): Refusal => {
      if (!isRefusal(error)) throw error;
      return refused(about, {
        en: `Slack will not look up ${id} (${error.reason}).`,
        ko: `Slack에서 ${id} 정보를 확인할 수 없습니다(${error.reason}).`,
      });
    };

  async function ofMember(user: string, channel: string): ReturnType<SlackRights['memberRights']> {
    const sender = { user, channel, team: undefined, isDirect: channel === DIRECT, isSharedExternally: false };
    const admission = await access.toAsk(sender);
    return admission.kind === 'denied'
      ? refused('principal', mayNotAsk(user))
      : { kind: 'granted', asker: admission.asker };
  }

  async function ofChannel(channel: string): ReturnType<SlackRights['channelRights']> {
    if ((await directory.channel(channel)).isSharedExternally) return refused('place', SHARED);
    const granted = Object.keys(policy.grants).filter((source) => access.isGrantedTo(channel, source));
    const sources = [...new Set([...defaultSources, ...granted])];
    return { kind: 'granted', sources, isListed: policy.slack.channels.includes(channel) };
  }

  return {
    memberRights: (user, channel = DIRECT) => ofMember(user, channel).catch(unknownToSlack('principal', user)),
    channelRights: (channel) => ofChannel(channel).catch(unknownToSlack('place', channel)),
  };
}
