// Looks up people, channels and user groups in Slack, with a short cache.
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { isTimezone, OpsError, type Logger } from '#libs/base';
import { isDirectChannel } from '#libs/messages';
import { isRefusal, SlackFailure, type SlackApi } from './api.ts';

/** How long a lookup is cached. Someone who is deactivated or removed from a group keeps access for up to this long. */
const CACHE_MS = 60_000;
/** The most recipients that one message is sent to. A user group can hold the whole company. */
const MAX_RECIPIENTS = 20;

/** The ids of this Slack app, in the one workspace where it is installed. */
export interface Self {
  team: string;
  /** On Enterprise Grid, the organization that the workspace belongs to. */
  organization?: string | undefined;
  user: string;
  bot: string;
}

export interface Person {
  standing: 'member' | 'guest' | 'outsider';
  isBot: boolean;
  /**
   * The ids of the person's workspaces and organization. A message from the person may name any of these as its team.
   */
  teams: string[];
  timezone: string | undefined;
  name: string | undefined;
}

/** `fresh` asks Slack even when the answer is cached. */
type LookUp<Value> = (id: string, options?: { fresh: boolean }) => Promise<Value>;

export interface Directory {
  person: LookUp<Person>;
  channel: LookUp<{ isSharedExternally: boolean; isPrivate: boolean }>;
  /**
   * Returns the members of a user group, or the member itself for a member id. A group that Slack refuses to list
   * counts as empty.
   */
  members: LookUp<string[]>;
}

const Identity = z.object({
  team_id: z.string(),
  enterprise_id: z.string().nullish(),
  user_id: z.string(),
  bot_id: z.string(),
});
const Group = z.object({ users: z.array(z.string()) });
const Conversation = z.object({
  channel: z.object({ is_ext_shared: z.boolean().default(false), is_private: z.boolean().default(true) }),
});
const Profile = z.object({
  user: z.object({
    name: z.string().optional(),
    real_name: z.string().optional(),
    team_id: z.string().optional(),
    enterprise_user: z.object({ enterprise_id: z.string(), teams: z.array(z.string()).default([]) }).nullish(),
    tz: z.string().refine(isTimezone).optional().catch(undefined),
    deleted: z.boolean().optional(),
    is_bot: z.boolean().optional(),
    is_stranger: z.boolean().optional(),
    is_restricted: z.boolean().optional(),
    is_ultra_restricted: z.boolean().optional(),
  }),
});

export function isSelf(self: Self, { user, bot_id }: { user?: string; bot_id?: string | null }): boolean {
  return user === self.user || bot_id === self.bot;
}

export async function identify(api: SlackApi): Promise<Self> {
  try {
    const identity = await api('auth.test', async (client) => Identity.parse(await client.auth.test()));
    return {
      team: identity.team_id,
      organization: identity.enterprise_id ?? undefined,
      user: identity.user_id,
      bot: identity.bot_id,
    };
  } catch (cause) {
    if (!(cause instanceof SlackFailure)) throw cause;
    const { reason, code, retryable } = cause;
    const remedy = retryable ? 'Check that this machine can reach Slack.' : 'Check SLACK_BOT_TOKEN.';
    throw new OpsError(`Could not sign in to Slack (${reason}). ${remedy}`, { code, retryable, cause });
  }
}

export function createDirectory(api: SlackApi, self: Self, log: Logger): Directory {
  const person = cached(async (id): Promise<Person> => {
    const { user } = await api('users.info', async (client) => Profile.parse(await client.users.info({ user: id })));
    const grid = user.enterprise_user;
    const teams = [user.team_id, grid?.enterprise_id, ...(grid?.teams ?? [])].filter((team) => team !== undefined);
    const isColleague = teams.some((team) => team === self.team || team === self.organization);
    const isOutsider = !isColleague || user.is_stranger || user.deleted || user.is_bot;
    const isGuest = user.is_restricted || user.is_ultra_restricted;
    const standing = isOutsider ? 'outsider' : isGuest ? 'guest' : 'member';
    return { standing, isBot: user.is_bot ?? false, teams, timezone: user.tz, name: user.real_name || user.name };
  });

  const channel = cached(async (id) => {
    if (isDirectChannel(id)) return { isSharedExternally: false, isPrivate: true };
    const found = await api('conversations.info', async ({ conversations }) =>
      Conversation.parse(await conversations.info({ channel: id })),
    );
    return { isSharedExternally: found.channel.is_ext_shared, isPrivate: found.channel.is_private };
  });

  const group = cached(async (usergroup) => {
    try {
      return await api(
        'usergroups.users.list',
        async (client) => Group.parse(await client.usergroups.users.list({ usergroup })).users,
      );
    } catch (err) {
      if (!isRefusal(err)) throw err;
      log.warn({ err, usergroup }, 'slack will not list a user group');
      return [];
    }
  });

  return { person, channel, members: async (id, options) => (id.startsWith('S') ? group(id, options) : [id]) };
}

/** Turns a list of ids into the channels and members to message. A user group is replaced by its members. */
export async function expandRecipients(ids: string[], directory: Pick<Directory, 'members'>): Promise<string[]> {
  const members = await Promise.all(ids.map((id) => directory.members(id)));
  return [...new Set(members.flat())].slice(0, MAX_RECIPIENTS);
}

/** The Slack user id in an asker's or decider's id. Undefined for anyone else, such as a key. */
export function slackUserId(actor: string | undefined): string | undefined {
  return actor?.startsWith('slack:') ? actor.slice('slack:'.length) : undefined;
}

/** Names an asker or a decider. Anyone can choose any display name, so a member's id is shown with it. */
export async function displayName(directory: Pick<Directory, 'person'>, actor: string): Promise<string> {
  const id = slackUserId(actor);
  if (id === undefined) return actor;
  const person = await directory.person(id).catch(() => undefined);
  return person?.name ? `${person.name} (${id})` : id;
}

/**
 * Adds a cache to a lookup. Concurrent lookups share one call. A failure is not cached, and a failed lookup never falls
 * back on an expired value.
 */
function cached<Value extends object>(lookUp: (id: string) => Promise<Value>): LookUp<Value> {
  const cache = new LRUCache<string, Value>({ max: 5_000, ttl: CACHE_MS, fetchMethod: lookUp });
  return (id, options) => cache.forceFetch(id, { forceRefresh: options?.fresh });
}
