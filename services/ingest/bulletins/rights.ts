// What an unattended request may read: the sources that its principal and its place are both granted at that moment.
import { keyAsker, type ApiKeys } from '#libs/access';
import type { Phrase } from '#libs/base';
import { isGranted, type Asker, type Place } from '#libs/messages';

/** `about` says which of the two has lost its standing. Nothing should be posted to a place that is refused. */
export type Refusal = { kind: 'refused'; about: 'principal' | 'place'; reason: Phrase };
export type Verdict = { kind: 'granted'; asker: Asker } | Refusal;

export interface RightsQuery {
  /** An asker's id: `slack:<user id>` or `key:<name>`. */
  principal: string;
  /** When the principal was last authenticated. A newer key of the same name is someone else. */
  since: string;
  place: Place;
  /** The role that a key needs. The place of an `alert` comes from the policy, so any internal channel will do. */
  role: 'ask' | 'alert';
}

/** Throws a retryable error if Slack cannot say. What Slack says of a member or a channel is up to a minute old. */
export type Rights = (query: RightsQuery) => Promise<Verdict>;

export interface SlackRights {
  /** The rights of a member who asks in a channel, or else in a direct message. */
  memberRights(user: string, channel?: string): Promise<Verdict>;
  /** The sources that all who read a channel are granted. */
  channelRights(channel: string): Promise<{ kind: 'granted'; sources: string[]; isListed: boolean } | Refusal>;
}

const NO_SLACK = { en: 'Slack is not set up.', ko: 'Slack이 설정되어 있지 않습니다.' };

const keyGone = (principal: string, role: string): Phrase => ({
  en: `${principal} was revoked, or lacks the ${role} role.`,
  ko: `${principal} 키가 폐기되었거나 ${role} 역할이 없습니다.`,
});
const notListed = (channel: string): Phrase => ({
  en: `The channel ${channel} is not under slack.channels in opsgate.yaml.`,
  ko: `${channel} 채널이 opsgate.yaml의 slack.channels에 없습니다.`,
});

export const refused = (about: Refusal['about'], reason: Phrase): Refusal => ({ kind: 'refused', about, reason });

interface RightsOptions {
  keys: Pick<ApiKeys, 'find'>;
  slack: Promise<SlackRights> | undefined;
}

export function createRights({ keys, slack }: RightsOptions): Rights {
  async function ofPrincipal(
    { principal, since, role }: Omit<RightsQuery, 'place'>,
    channel?: string,
  ): Promise<Verdict> {
    const [kind, name = ''] = principal.split(':');
    if (kind === 'slack') return (await slack)?.memberRights(name, channel) ?? refused('principal', NO_SLACK);
    const key = await keys.find(name);
    const holds = key && !key.tools && key.createdAt <= since && key.roles.some((each) => each === role);
    return holds ? { kind: 'granted', asker: keyAsker(key) } : refused('principal', keyGone(principal, role));
  }

  /** In the team's inbox each reader's own grants decide what they see, so that place sets no limit. */
  async function ofPlace(query: RightsQuery): Promise<{ kind: 'granted'; sources: string[] } | Refusal> {
    const { principal, place, role } = query;
    if (place.kind === 'channel') {
      const verdict = (await (await slack)?.channelRights(place.channel)) ?? refused('place', NO_SLACK);
      // A member under slack.users may ask in any channel, which the member's own check decides.
      const mustBeListed = role === 'ask' && principal.startsWith('key:');
      const isUnlisted = verdict.kind === 'granted' && mustBeListed && !verdict.isListed;
      return isUnlisted ? refused('place', notListed(place.channel)) : verdict;
    }
    const reader = place.kind === 'direct' ? `slack:${place.user}` : place.owner;
    if (reader === undefined) return { kind: 'granted', sources: ['*'] };
    const verdict = await ofPrincipal({ ...query, principal: reader, role: 'ask' });
    if (verdict.kind === 'granted') return { kind: 'granted', sources: verdict.asker.sources };
    return { ...verdict, about: 'place' };
  }

  return async (query) => {
    const { place } = query;
    const there = await ofPlace(query);
    if (there.kind === 'refused') return there;
    const own = await ofPrincipal(query, place.kind === 'channel' ? place.channel : undefined);
    if (own.kind === 'refused') return own;
    const { personalSources: _personal, ...asker } = own.asker;
    const sources = there.sources.includes('*')
      ? asker.sources
      : there.sources.filter((each) => isGranted(asker, each));
    return { kind: 'granted', asker: { ...asker, sources } };
  };
}
