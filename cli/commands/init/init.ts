// `opsgate init`: writes `.env` and opsgate.yaml, from flags or, in a terminal, by asking (form.ts).
import type { z } from 'zod';
import { commandName } from '#libs/base';
import { loadEnvironment } from '../../environment/env-file.ts';
import { keyCommand, receiverLines } from '../../receivers.ts';
import { usage } from '../../usage.ts';
import type { Variables } from './answers.ts';
import { flagName, VARIABLES, type InitOptions, type Variable } from './flags.ts';
import {
  cloudflareInstructions,
  mitigationLines,
  MITIGATIONS,
  slackInstructions,
  withMitigations,
} from './instructions.ts';
import { Channel, Channels, People, Timezone, variableSchema, ZoneName } from './pasted.ts';
import { readSaved, save } from './save.ts';

/** `flagged` holds the variables that were given as flags, which win over the environment. */
export async function init(flagged: Variables, options: InitOptions): Promise<void> {
  if (options.links) return printLinks(options);
  const hasFlags = Object.keys({ ...flagged, ...options }).length > 0;
  if (!hasFlags && process.stdin.isTTY && process.stdout.isTTY) return (await import('./form.ts')).askAll();

  const faults: string[] = [];
  function read<Value>(label: string, schema: z.ZodType<Value, string>, text: string | undefined): Value | undefined {
    if (text === undefined) return undefined;
    const { data, error } = schema.safeParse(text);
    if (error) faults.push(`${label} ${error.issues[0]?.message}`.replace(/[^?]$/, '$&.'));
    return data;
  }

  const variables: Variables = {};
  for (const name of Object.keys(VARIABLES) as Variable[]) {
    const value = read(
      name in flagged ? flagName(name) : name,
      variableSchema(name),
      flagged[name] ?? (process.env[name]?.trim() || undefined),
    );
    if (value !== undefined) variables[name] = value;
  }
  const choices = {
    slack: {
      channels: read('--channel', Channels, options.channel?.join()),
      users: read('--user', People, options.user?.join()),
      approvers: read('--approver', People, options.approver?.join()),
    },
    timezone: read('--timezone', Timezone, options.timezone),
    defaultZone: read('--default-zone', ZoneName, options.defaultZone),
    alertsChannel: read('--alerts-channel', Channel, options.alertsChannel),
    actions: options.mitigations ? MITIGATIONS : undefined,
  };
  if (faults.length > 0) throw usage([...faults, 'Nothing was written.'].join('\n'));
  if (!hasFlags && Object.keys(variables).length === 0) {
    throw usage(
      'There is no terminal to ask in. Give the values as flags or in the environment: "opsgate init --help" lists them.',
    );
  }

  console.log(save(variables, choices).join('\n') || 'Everything was so already.');
  const { variables: saved, config } = readSaved();
  if (options.mitigations) console.log(mitigationLines(config).join('\n'));
  if (options.alerts || options.alertsChannel) printReceivers();
  if (saved.SLACK_BOT_TOKEN && config.slack.channels.length + config.slack.users.length === 0) {
    console.log('Slack serves nobody until you add --channel or --user.');
  }
  console.log(`Next: ${commandName()} doctor, then ${commandName()} up.`);
}

function printReceivers(): void {
  const key = `Once opsgate is up, give each sender of alerts a key of its own: ${keyCommand()}`;
  console.log([key, ...receiverLines(loadEnvironment())].map((line) => `\n${line}\n`).join(''));
}

function printLinks({ mitigations }: InitOptions): void {
  const { config } = readSaved();
  const { read, write } = cloudflareInstructions(mitigations ? withMitigations(config) : config);
  const steps = [slackInstructions(), read, write];
  console.log(steps.map(({ lines, link }) => [...lines, link].join('\n')).join('\n\n'));
}
