// A change with a time limit can fail to lift at night. This part checks that someone would then hear of it. The
// write token's permissions are checked with its source, and the Slack ids with Slack.
import { actionRefusal } from '#libs/changes';
import { variableNames, type Config, type Environment } from '#libs/config';
import { catalogs } from '#libs/sources';
import { ok, warning, type Catalog, type Finding } from '#libs/sources/kit';
import type { Part } from './part.ts';

export function mitigationParts(env: Environment, config: Config): Part[] {
  const sources = catalogs.filter((catalog) => timedActions(catalog, config).length > 0);
  if (sources.length === 0) return [];
  const probe = (): Finding[] => [
    ...sources.map((catalog) => checkWritable(catalog, env, config)),
    ...checkAudience(env, config),
  ];
  return [{ name: 'Mitigations', probe }];
}

function timedActions({ changes }: Catalog, config: Config): string[] {
  return (changes?.actions ?? []).flatMap((action) =>
    action.timed && !actionRefusal(action, config) ? action.name : [],
  );
}

function checkWritable(catalog: Catalog, env: Environment, config: Config): Finding {
  const allowed = `The policy allows ${timedActions(catalog, config).join(', ')}`;
  const variables = variableNames(catalog, config, 'write');
  return variables.some((name) => env[name])
    ? ok(`${allowed}.`)
    : warning(`${allowed}, but there is no write token, so each would be refused.`, `Set ${variables[0]}.`);
}

function checkAudience(env: Environment, { slack }: Config): Finding[] {
  if (!env.SLACK_BOT_TOKEN) {
    return [
      warning(
        'Without Slack, nobody is told when a mitigation cannot be lifted. It shows only in the console and the API.',
        'Run "opsgate init" to add Slack.',
      ),
    ];
  }
  return [
    slack.approvers.length > 0
      ? ok('The approvers are mentioned when a card needs a second person, or a mitigation cannot be lifted.')
      : warning(
          'Nobody can be mentioned when a card needs a second person, or a mitigation cannot be lifted.',
          'Name people or a user group under slack.approvers in opsgate.yaml.',
        ),
    slack.approvalsChannel
      ? ok('The approvals channel is told when someone approves their own mitigation.')
      : warning(
          'No channel is told when someone approves their own mitigation.',
          'Set slack.approvalsChannel in opsgate.yaml.',
        ),
  ];
}
