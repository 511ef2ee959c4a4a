import { z } from 'zod';
import { counted, type Logger } from '#libs/base';
import { variableNames, type Config, type Environment } from '#libs/config';
import { catalogs } from '#libs/sources';
import { fault, ok, warning, type Finding, type Findings } from '#libs/sources/kit';
import { createDirectory, isRefusal, type Self, type SlackApi } from '../../../services/ingest/operator.ts';

const Conversation = z.object({
  channel: z.object({
    name: z.string().optional(),
    is_member: z.boolean().optional(),
    is_archived: z.boolean().optional(),
    is_ext_shared: z.boolean().optional(),
  }),
});
const Group = z.object({ users: z.array(z.string()) });

interface Workspace {
  api: SlackApi;
  self: Self;
  /** The app's name, as it is typed after an @ in Slack. */
  handle: string;
  log: Logger;
}

/** The reason that Slack gave for refusing a call. Any other failure is thrown again. */
export function refusalReason(error: unknown): string {
  if (isRefusal(error)) return error.reason;
  throw error;
}

/** Looks up every channel, person and user group that the policy names. */
export async function* checkSlackIds(workspace: Workspace, config: Config, env: Environment): Findings {
  const { slack, grants, alerts } = config;
  if (slack.channels.length + slack.users.length === 0) {
    yield fault(
      'Nobody is served.',
      'Name a channel under slack.channels, or people under slack.users, in opsgate.yaml.',
    );
  }
  const canChange = catalogs.some((catalog) => variableNames(catalog, config, 'write').some((name) => env[name]));
  if (canChange && slack.approvers.length === 0) {
    yield warning('No change can be approved in Slack.', 'Name people under slack.approvers in opsgate.yaml.');
  }

  const lists = Object.entries({
    'slack.channels': slack.channels,
    'slack.approvalsChannel': slack.approvalsChannel ? [slack.approvalsChannel] : [],
    'alerts.channel': alerts.channel ? [alerts.channel] : [],
    'alerts.routes': alerts.routes.flatMap(({ channel }) => channel ?? []),
    'slack.users': slack.users,
    'slack.approvers': slack.approvers,
    ...Object.fromEntries(Object.entries(grants).map(([source, ids]) => [`grants.${source}`, ids])),
  });
  const mentions = Map.groupBy(
    lists.flatMap(([key, ids]) => ids.map((id) => ({ key, id }))),
    ({ id }) => id,
  );
  const findings = [...mentions].map(async ([id, places]) => {
    const label = `${id} (${[...new Set(places.map(({ key }) => key))].join(', ')})`;
    const check = /^[CG]/.test(id) ? checkChannel : id.startsWith('S') ? checkGroup : checkPerson;
    return check(workspace, id, label).catch((error: unknown) => refused(workspace, label, refusalReason(error)));
  });
  yield* await Promise.all(findings);
}

async function checkChannel({ api, handle }: Workspace, id: string, label: string): Promise<Finding> {
  const { channel } = Conversation.parse(
    await api('conversations.info', (client) => client.conversations.info({ channel: id })),
  );
  const subject = channel.name ? `${label} is #${channel.name}, which` : label;
  if (channel.is_archived) return fault(`${subject} is archived.`, 'Name another channel.');
  if (channel.is_ext_shared)
    return fault(`${subject} is shared with another organization, so it is never served.`, 'Name another channel.');
  return channel.is_member
    ? ok(`${subject} has the app in it.`)
    : fault(`${subject} does not have the app in it.`, `Type /invite @${handle} there.`);
}

async function checkPerson({ api, self, log }: Workspace, id: string, label: string): Promise<Finding> {
  const { standing, name = 'someone' } = await createDirectory(api, self, log).person(id);
  if (standing === 'member') return ok(`${label} is ${name}, a full member.`);
  const what = standing === 'guest' ? 'a guest' : 'deactivated, a bot, or of another workspace';
  return fault(`${label} is ${what}, and so is refused.`, 'Name a full member of the workspace.');
}

async function checkGroup({ api }: Workspace, usergroup: string, label: string): Promise<Finding> {
  const { users } = Group.parse(
    await api('usergroups.users.list', (client) => client.usergroups.users.list({ usergroup })),
  );
  return users.length > 0
    ? ok(`${label} is a user group of ${counted(users.length, 'person', 'people')}.`)
    : warning(`${label} is a user group with nobody in it.`, 'Add people to it.');
}

function refused({ handle }: Workspace, label: string, reason: string): Finding {
  const remedies: Record<string, string> = {
    channel_not_found: `Check the id. If the channel is private, type /invite @${handle} there.`,
    user_not_found: 'Use "Copy member ID" in the menu of their profile.',
    missing_scope: 'Add the missing scopes, and reinstall the app.',
    plan_upgrade_required: 'User groups need a paid plan. Name the people instead.',
  };
  return fault(`${label} cannot be looked up (${reason}).`, remedies[reason] ?? 'Check the id.');
}
