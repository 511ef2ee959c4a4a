// Who may ask or click in Slack, and which sources they are granted there.
import type { Logger, Phrase } from '#libs/base';
import { isApprover } from '#libs/changes';
import type { Policy } from '#libs/config';
import { isDirectChannel, type Asker } from '#libs/messages';
import type { Directory, Person } from '../client/directory.ts';

/** Who is speaking or clicking, and where. */
interface UserInChannel {
  user: string;
  /** The sender's workspace, when the event names it. */
  team: string | undefined;
  channel: string;
}

export interface Sender extends UserInChannel {
  isDirect: boolean;
  isSharedExternally: boolean;
}

type Admission = { kind: 'admitted'; asker: Asker; timezone: string | undefined } | { kind: 'denied'; reason: Phrase };

/** Checks whether a Slack user may ask or click. Each check throws when Slack cannot say who the user is. */
export interface Access {
  toAsk(sender: Sender): Promise<Admission>;
  /** Checks a click on a card, without the cache. An approver may click even in a channel where they may not ask. */
  toClick(clicker: UserInChannel): Promise<Admission>;
  /** Checks a click on a button under an answer. Only people who may ask in that channel may use those buttons. */
  toReview(clicker: UserInChannel): Promise<Admission>;
  /** Whether everyone who can read this channel may read the source. */
  isGrantedTo(channel: string, source: string): boolean;
}

interface AccessOptions {
  policy: Pick<Policy, 'slack' | 'grants'>;
  defaultSources: string[];
  directory: Directory;
  log: Logger;
}

const REFUSALS = {
  shared: {
    en: 'This conversation is shared with another organization, so I do not answer here. Ask me in an internal channel.',
    ko: '외부 조직과 공유된 대화에서는 답변하지 않습니다. 내부 채널에서 질문해 주세요.',
  },
  guest: {
    en: 'I do not answer guest accounts. Ask a workspace admin for full membership, or have a member ask for you.',
    ko: '게스트 계정에는 답변하지 않습니다. 워크스페이스 관리자에게 정식 멤버 전환을 요청하거나 다른 멤버에게 질문을 부탁해 주세요.',
  },
  outsider: {
    en: 'I answer only full members of the workspace that I am installed in, or of its Enterprise Grid organization.',
    ko: '이 앱이 설치된 워크스페이스(또는 같은 Enterprise Grid 조직)의 정식 멤버에게만 답변합니다.',
  },
  stranger: {
    en: 'Only an approver, or someone who may ask here, can use these buttons. An admin names approvers under slack.approvers in opsgate.yaml.',
    ko: '이 버튼은 승인자나 이곳에서 질문할 권한이 있는 사람만 사용할 수 있습니다. 승인자는 관리자가 opsgate.yaml의 slack.approvers에 지정합니다.',
  },
} satisfies Record<string, Phrase>;

/** Makes the asker for a Slack member, with no sources granted yet. */
export function memberAsker(user: string): Asker {
  return { id: `slack:${user}`, sources: [], person: user.toLowerCase(), memberships: [user] };
}

export function createAccess({ policy, defaultSources, directory, log }: AccessOptions): Access {
  const allowed = [...policy.slack.channels, ...policy.slack.users];

  /**
   * Whether `ids` names the sender, the channel, or a group that the sender is in. A failed group lookup throws only
   * when no other id matches.
   */
  async function isNamed({ user, channel }: UserInChannel, ids: string[]): Promise<boolean> {
    if (ids.includes(user) || ids.includes(channel)) return true;
    const lookups = await Promise.allSettled(ids.map((id) => directory.members(id)));
    if (lookups.some((lookup) => lookup.status === 'fulfilled' && lookup.value.includes(user))) return true;
    const failed = lookups.find((lookup) => lookup.status === 'rejected');
    if (failed) throw failed.reason;
    return false;
  }

  async function grantedSources(sender: UserInChannel): Promise<string[]> {
    const granted = await Promise.all(
      Object.entries(policy.grants).map(async ([source, ids]) => {
        try {
          return (await isNamed(sender, ids)) ? [source] : [];
        } catch (err) {
          log.warn({ err, source }, 'grant withheld: a user group could not be read');
          return [];
        }
      }),
    );
    return [...new Set([...defaultSources, ...granted.flat()])];
  }

  /** A direct message has one reader, so only that person's own grants matter there. */
  function isGrantedTo(channel: string, source: string): boolean {
    return isDirectChannel(channel) || defaultSources.includes(source) || !!policy.grants[source]?.includes(channel);
  }

  /** Finds the approver groups that the user is in. A group that cannot be read makes nobody an approver. */
  async function withApproverGroups(
    { user }: UserInChannel,
    fresh: boolean,
  ): Promise<{ asker: Asker; failure: unknown }> {
    const { approvers } = policy.slack;
    const lookups = await Promise.allSettled(approvers.map((id) => directory.members(id, { fresh })));
    const memberships = approvers.filter((_, index) => {
      const lookup = lookups[index];
      return lookup?.status === 'fulfilled' && lookup.value.includes(user);
    });
    return {
      asker: { ...memberAsker(user), memberships: [...new Set([user, ...memberships])] },
      failure: lookups.find((lookup) => lookup.status === 'rejected')?.reason,
    };
  }

  async function admitted(sender: UserInChannel, asker: Asker, { timezone }: Person): Promise<Admission> {
    const sources = await grantedSources(sender);
    const personalSources = sources.filter((source) => !isGrantedTo(sender.channel, source));
    const rights = { sources, ...(personalSources.length > 0 && { personalSources }) };
    return { kind: 'admitted', asker: { ...asker, ...rights }, timezone };
  }

  async function toAsk(sender: Sender, fresh: boolean): Promise<Admission> {
    if (sender.isSharedExternally) return denied(REFUSALS.shared);
    const person = await directory.person(sender.user, { fresh });
    const refusal = membershipRefusal(sender, person);
    if (refusal) return denied(refusal);
    if (!(await isNamed(sender, allowed))) return denied(notListed(sender));
    return admitted(sender, (await withApproverGroups(sender, false)).asker, person);
  }

  return {
    isGrantedTo,
    toAsk: (sender) => toAsk(sender, false),

    async toReview(clicker) {
      // A click, unlike a message, does not say whether its channel is shared.
      const { isSharedExternally } = await directory.channel(clicker.channel, { fresh: true });
      return toAsk({ ...clicker, isDirect: isDirectChannel(clicker.channel), isSharedExternally }, true);
    },

    async toClick(clicker) {
      // The lookups run in parallel, because Slack waits only three seconds for a click to be acknowledged.
      const [{ isSharedExternally }, person, { asker, failure }] = await Promise.all([
        directory.channel(clicker.channel, { fresh: true }),
        directory.person(clicker.user, { fresh: true }),
        withApproverGroups(clicker, true),
      ]);
      const refusal = isSharedExternally ? REFUSALS.shared : membershipRefusal(clicker, person);
      if (refusal) return denied(refusal);
      if (!isApprover(asker, policy)) {
        if (failure) throw failure;
        if (!(await isNamed(clicker, allowed))) return denied(REFUSALS.stranger);
      }
      return admitted(clicker, asker, person);
    },
  };
}

function membershipRefusal({ team }: UserInChannel, { standing, teams }: Person): Phrase | undefined {
  if (standing !== 'member') return REFUSALS[standing];
  return team === undefined || teams.includes(team) ? undefined : REFUSALS.outsider;
}

function denied(reason: Phrase): Admission {
  return { kind: 'denied', reason };
}

function notListed({ user, channel, isDirect }: Sender): Phrase {
  if (isDirect) {
    return {
      en: `You do not have access in direct messages. Ask an admin to add ${user} to slack.users in opsgate.yaml.`,
      ko: `DM으로 질문할 권한이 없습니다. 관리자에게 opsgate.yaml의 slack.users에 ${user} 추가를 요청해 주세요.`,
    };
  }
  return {
    en: `You do not have access here. Ask an admin to add ${channel} to slack.channels, or ${user} to slack.users, in opsgate.yaml.`,
    ko: `이 채널에서 질문할 권한이 없습니다. 관리자에게 opsgate.yaml의 slack.channels에 ${channel} 또는 slack.users에 ${user} 추가를 요청해 주세요.`,
  };
}
