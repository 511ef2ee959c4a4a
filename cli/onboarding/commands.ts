import { InvalidArgumentError, Option, type Command } from 'commander';
import type { DoctorOptions } from './doctor/doctor.ts';
import { flagOf, VARIABLES, type InitOptions } from './flags.ts';

const MAX_TIMEOUT_SECONDS = 600;

const INIT_NOTES = `
With no flags, it asks. Each of the first ${Object.keys(VARIABLES).length} flags may come from the variable of the
same name instead, which keeps a secret out of the process list:

  CLOUDFLARE_READ_TOKEN=… opsgate init --channel C0123ABCD`;

function seconds(text: string): number {
  const value = Number(text.replace(/s$/, ''));
  if (value > 0 && value <= MAX_TIMEOUT_SECONDS) return value;
  throw new InvalidArgumentError(`Give up to ${MAX_TIMEOUT_SECONDS} seconds.`);
}

export function onboardingCommands(opsgate: Command): void {
  const flags = Object.entries(VARIABLES).map(([name, meaning]) => ({
    name,
    option: new Option(`${flagOf(name)} <value>`, meaning),
  }));
  const init = opsgate
    .command('init')
    .description('set up Slack, Cloudflare and a model: writes .env and opsgate.yaml');
  for (const { option } of flags) init.addOption(option);
  init
    .option('--channel <ids...>', 'add channels, by link or id, where any full member may ask')
    .option('--user <ids...>', 'add people or user groups who may ask anywhere')
    .option('--approver <ids...>', 'add people or user groups who approve changes')
    .option('--timezone <zone>', "for when an asker's own is unknown")
    .option('--default-zone <name>', 'the zone of a question that names none')
    .option('--links', 'print the links and permissions for the Slack app and the tokens, and write nothing')
    .addHelpText('after', INIT_NOTES)
    .action(async (options: InitOptions) => {
      const given = flags.map(({ name, option }) => [name, init.getOptionValue(option.attributeName()) as unknown]);
      return (await import('./init/init.ts')).init(
        Object.fromEntries(given.filter(([, value]) => value !== undefined)) as object,
        options,
      );
    });

  opsgate
    .command('doctor')
    .description('probe everything that is configured, with reads only, and say how to mend each fault')
    .option('--json', 'print JSON')
    .option('--timeout <seconds>', 'how long each part may take', seconds, 20)
    .action(async (options: DoctorOptions) => (await import('./doctor/doctor.ts')).doctor(options));
}
