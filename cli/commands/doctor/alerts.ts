// Checks that alerts have somewhere to go, and prints each sender's configuration. The channels are checked with Slack.
import type { Config, Environment } from '#libs/config';
import { ok, unproven, warning, type Finding } from '#libs/sources/kit';
import { keyCommand, receiverLines } from '../../receivers.ts';
import type { Part } from './part.ts';

export function alertParts(env: Environment, config: Config): Part[] {
  const { channel, routes } = config.alerts;
  if (!channel && routes.length === 0) return [];
  const probe = (): Finding[] => [
    checkPlace(env, config),
    ...checkRoutes(env, config),
    ...checkRunbooks(env, config),
    unproven(
      `Each sender needs a key, from "${keyCommand()}", and must reach the address below. OPSGATE_HOST decides who can.`,
    ),
    ...receiverLines(env).map(unproven),
  ];
  return [{ name: 'Alerts', probe }];
}

function checkPlace(env: Environment, { alerts: { channel, routes } }: Config): Finding {
  if (env.SLACK_BOT_TOKEN) return ok(`An alert that no route sends elsewhere goes to ${channel ?? 'the console'}.`);
  return channel || routes.some((route) => route.channel)
    ? warning('Without Slack, every alert goes to the console.', 'Run "opsgate init" to add Slack.')
    : ok('Alerts go to the console.');
}

function checkRunbooks(env: Environment, { alerts, grants }: Config): Finding[] {
  const channels = new Set([alerts, ...alerts.routes].flatMap(({ channel }) => channel ?? []));
  const without = [...channels].filter((channel) => !grants.docs?.includes(channel));
  if (!env.RUNBOOKS_DIR || without.length === 0) return [];
  return [
    warning(`Alerts in ${without.join(', ')} get no runbook.`, 'Name the channel under grants.docs in opsgate.yaml.'),
  ];
}

function checkRoutes(env: Environment, { alerts: { routes }, budget }: Config): Finding[] {
  const unreached = routes.flatMap(({ match }, index) => {
    const covers = (earlier: typeof match): boolean =>
      Object.entries(earlier).every(([label, values]) => match[label]?.every((value) => values.includes(value)));
    return routes.slice(0, index).some((earlier) => covers(earlier.match))
      ? warning(`Route ${index + 1} is never taken, because an earlier one matches all of its alerts.`, 'Move it up.')
      : [];
  });
  if (!routes.some(({ diagnose }) => diagnose)) return unreached;
  const diagnosis =
    env.LLM_MODEL && budget.alertTokens > 0
      ? ok(`Diagnoses may use ${budget.alertTokens.toLocaleString('en')} tokens a day.`)
      : warning(
          'A route asks for a diagnosis, but there is no model or no budget for one.',
          'Set LLM_MODEL and budget.alertTokens, or take diagnose out of alerts.routes.',
        );
  return [...unreached, diagnosis];
}
