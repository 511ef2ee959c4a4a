import type { Policy } from '#libs/config';
import type { Phrase } from '#libs/language';
import type { Logger } from '#libs/log';
import type { Directory } from './directory.ts';

/** Who is speaking, and where. */
export interface Visitor {
  user: string;
  /** The sender's workspace, when the event names it. */
  team: string | undefined;
  channel: string;
  isDirect: boolean;
  isSharedExternally: boolean;
}

export type Admission =
  | { kind: 'admitted'; sources: string[]; timezone: string | undefined }
  | { kind: 'denied'; reason: Phrase };

/** Throws when Slack cannot say who the visitor is. */
export type Admit = (visitor: Visitor) => Promise<Admission>;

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
    en: 'I answer only full members of the workspace that I am installed in.',
    ko: '이 앱이 설치된 워크스페이스의 정식 멤버에게만 답변합니다.',
  },
} satisfies Record<string, Phrase>;

export function createAccess({ policy, defaultSources, directory, log }: AccessOptions): Admit {
  /** A failed lookup matters only when nothing else in the list names the visitor. */
  async function isNamed({ user, channel }: Visitor, ids: string[]): Promise<boolean> {
    if (ids.includes(user) || ids.includes(channel)) return true;
    const lookups = await Promise.allSettled(ids.map((id) => directory.members(id)));
    if (lookups.some((lookup) => lookup.status === 'fulfilled' && lookup.value.includes(user))) return true;
    const failed = lookups.find((lookup) => lookup.status === 'rejected');
    if (failed) throw failed.reason;
    return false;
  }

  async function sourcesOf(visitor: Visitor): Promise<string[]> {
    const granted = await Promise.all(
      Object.entries(policy.grants).map(async ([source, ids]) => {
        try {
          return (await isNamed(visitor, ids)) ? [source] : [];
        } catch (err) {
          log.warn({ err, source }, 'grant withheld: a user group could not be read');
          return [];
        }
      }),
    );
    return [...new Set([...defaultSources, ...granted.flat()])];
  }

  return async (visitor) => {
    if (visitor.isSharedExternally) return denied(REFUSALS.shared);
    const { standing, teams, timezone } = await directory.person(visitor.user);
    if (standing !== 'member') return denied(REFUSALS[standing]);
    if (visitor.team !== undefined && !teams.includes(visitor.team)) return denied(REFUSALS.outsider);
    if (!(await isNamed(visitor, [...policy.slack.channels, ...policy.slack.users]))) return denied(notListed(visitor));
    return { kind: 'admitted', sources: await sourcesOf(visitor), timezone };
  };
}

function denied(reason: Phrase): Admission {
  return { kind: 'denied', reason };
}

function notListed({ user, channel, isDirect }: Visitor): Phrase {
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
