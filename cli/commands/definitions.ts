// Every command with its arguments, options and help. A command's code is imported only when it runs, which keeps quick
// commands such as `ask` from loading the rest.
import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import { loadEnvironment } from '../environment/env-file.ts';
import type { AskOptions } from './ask.ts';
import type { QueryOptions } from './audit/query.ts';
import type { BackupOptions } from './backup/backup.ts';
import type { RestoreOptions } from './backup/restore.ts';
import type { DoctorOptions } from './doctor/doctor.ts';
import { flagName, VARIABLES, type InitOptions } from './init/flags.ts';
import type { KeyOptions } from './keys.ts';

type Output = { json?: boolean };

const collectList = (value: string, before: string[] = []): string[] => [...before, ...value.split(',')];

function withAskOptions(command: Command): Command {
  return command
    .option('--json', 'print the whole result as JSON')
    .option('--conversation <name>', 'continue this conversation, so that follow-ups work')
    .option('--timezone <zone>', 'read and show times in this IANA zone (default: the configured one)');
}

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

function wholeNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Give a whole number, from 1.');
}

export function defineCommands(opsgate: Command): void {
  setUpCommands(opsgate);
  launchCommands(opsgate);
  questionCommands(opsgate);
  keyCommands(opsgate.command('keys').description('manage API keys'));
  approvalCommands(opsgate.command('approvals').description('see and decide changes'));
  watchCommands(opsgate.command('watches').description('list and manage watches'));
  auditCommands(opsgate.command('audit').description('read and verify the audit log'));
  operationsCommands(opsgate);
  deploymentCommands(opsgate);
}

function setUpCommands(opsgate: Command): void {
  const flags = Object.entries(VARIABLES).map(([name, meaning]) => ({
    name,
    option: new Option(`${flagName(name)} <value>`, meaning),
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
    .option('--mitigations', 'allow blocks, rate limits, the two zone modes, zone settings and scoped purges')
    .option('--alerts-channel <id>', 'the Slack channel where alerts are posted')
    .option('--alerts', 'print the configuration for Alertmanager, Grafana and Cloudflare')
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

function launchCommands(opsgate: Command): void {
  opsgate
    .command('up')
    .description('run every service, plus NATS and Redis unless their URLs are set')
    .option('--demo', 'use a simulated Cloudflare account (the default when nothing is configured)')
    .action(async (options: { demo?: boolean }) => (await import('./up/up.ts')).up(loadEnvironment(), options));

  opsgate
    .command('serve')
    .description('run one replica of one service')
    .addArgument(new Argument('<service>', 'ingest, classifier, query, approval or audit'))
    .action(async (service: string) => (await import('./serve.ts')).serve(service, loadEnvironment()));
}

function questionCommands(opsgate: Command): void {
  withAskOptions(opsgate.command('ask'))
    .description('ask the running system a question')
    .argument('<text...>')
    .option('--form', 'the text is a form, as JSON')
    .addOption(new Option('--file <file>', 'a BIND or CSV file to import, or - for standard input').conflicts('form'))
    .action(async (words: string[], options: AskOptions & { form?: boolean; file?: string }) => {
      const { ask, askForm, readInput } = await import('./ask.ts');
      const text = words.join(' ');
      const file = options.file === undefined ? undefined : await readInput(options.file);
      return options.form ? askForm(loadEnvironment(), text, options) : ask(loadEnvironment(), { text, file }, options);
    });

  withAskOptions(opsgate.command('run'))
    .description('run a program in the sandbox of the running system')
    .argument('<file>', 'a JavaScript file, or - for standard input')
    .action(async (file: string, options: AskOptions) =>
      (await import('./ask.ts')).run(loadEnvironment(), file, options),
    );

  opsgate
    .command('console')
    .description('print a fresh link that signs in to the console')
    .action(async () => (await import('../client.ts')).printSignInLink(loadEnvironment()));

  opsgate
    .command('classify')
    .description('the rule stage alone: JSON Lines of {"text"} in, rulings out')
    .action(async () => (await import('./classify.ts')).classify(loadEnvironment()));

  opsgate
    .command('probe')
    .description('print the response shapes, sizes and dataset limits of your Cloudflare account; reads only')
    .option('--zone <name>', 'the zone to sample (default: the first)')
    .option('--json', 'print JSON')
    .action(async (options: { zone?: string; json?: boolean }) =>
      (await import('./probe.ts')).probeConfigured(loadEnvironment(), options),
    );

  opsgate
    .command('eval')
    .description('put test questions to the configured model, on the demo account, and check the answers')
    .argument('[filter...]', 'only the questions with any of these ids or tags')
    .option('--list', 'list the questions and ask none')
    .option('--json', 'print JSON, with every answer')
    .action(async (filters: string[], options: { list?: boolean; json?: boolean }) =>
      (await import('./eval.ts')).evaluate(loadEnvironment(), filters, options),
    );
}

function watchCommands(watches: Command): void {
  const load = (): Promise<typeof import('./watches.ts')> => import('./watches.ts');
  const about = (name: string, description: string): Command =>
    watches.command(name).description(description).argument('<id>');
  watches
    .command('list', { isDefault: true })
    .description('list the watches that this key may manage')
    .option('--json', 'print them as JSON')
    .action(async (output: Output) => (await load()).listWatches(loadEnvironment(), output));
  const steps = { pause: 'pause a watch', resume: 'resume a paused or snoozed watch', run: 'run a watch once, now' };
  for (const [step, description] of Object.entries(steps))
    about(step, description).action(async (id: string) => (await load()).stepWatch(loadEnvironment(), step, id));
  about('snooze', 'pause a watch for a while')
    .argument('[length]', 'such as 30m, 2h or 1d', '1h')
    .action(async (id: string, length: string) => (await load()).snoozeWatch(loadEnvironment(), id, length));
  about('edit', 'change a watch, and become its owner')
    .argument('<words...>', 'such as "weekdays at 10am"')
    .action(async (id: string, words: string[]) => (await load()).editWatch(loadEnvironment(), id, words));
  about('remove', 'stop a watch for good').action(async (id: string) =>
    (await load()).removeWatch(loadEnvironment(), id),
  );
}

function keyCommands(keys: Command): void {
  keys
    .command('create')
    .description('print a new key; it is shown this once')
    .argument('<name>')
    .addOption(
      new Option('--role <role>', 'ask, approve or audit, which may be repeated; or alert')
        .argParser(collectList)
        .makeOptionMandatory(),
    )
    .option('--owner <person>', 'who is behind the key (default: its name)')
    .option('--source <source>', 'grant a further source; may be repeated', collectList)
    .option(
      '--tool <tool>',
      'limit it to MCP, and there to ask, search, execute or status; may be repeated',
      collectList,
    )
    .option('--untokenized', 'show emails, addresses and the like in its MCP results')
    .action(async (name: string, options: KeyOptions) =>
      (await import('./keys.ts')).createKey(loadEnvironment(), name, options),
    );
  keys
    .command('list')
    .description('list the keys, without their secrets')
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) => (await import('./keys.ts')).listKeys(loadEnvironment(), options));
  keys
    .command('revoke')
    .description('turn a key off at once')
    .argument('<name>')
    .action(async (name: string) => (await import('./keys.ts')).revokeKey(loadEnvironment(), name));
}

function approvalCommands(approvals: Command): void {
  const load = (): Promise<typeof import('./approvals.ts')> => import('./approvals.ts');
  const command = (name: string, description: string): Command =>
    approvals.command(name).description(description).option('--json', 'print JSON');

  command('list', 'plans that wait for a decision, then past changes').action(async (output: Output) =>
    (await load()).listApprovals(loadEnvironment(), output),
  );
  for (const decision of ['approve', 'reject', 'stop'] as const) {
    command(decision, `${decision} a plan and wait for the outcome`)
      .argument('<plan>')
      .action(async (id: string, output: Output) => (await load()).decide(loadEnvironment(), decision, id, output));
  }
  approvals
    .command('diff')
    .description('print every step of a plan, with its diff and warnings')
    .argument('<plan>')
    .action(async (id: string) => (await load()).printDiff(loadEnvironment(), id));
  const followUps = [
    ['undo', 'plan the undoing of a change; that plan needs its own approval'],
    ['resume', 'plan again what an expired or stopped change left undone'],
  ] as const;
  for (const [to, description] of followUps) {
    command(to, description)
      .argument('<id>', "the request's id, or that of any of its plans")
      .action(async (id: string, output: Output) => (await load()).undoOrResume(loadEnvironment(), to, id, output));
  }
  command('extend', 'plan more time for a change that has a time limit; that plan needs its own approval')
    .argument('<id>', "the request's id, or that of any of its plans")
    .option('--minutes <count>', 'how much more (default: as long as it was asked for)', wholeNumber)
    .action(async (id: string, options: Output & { minutes?: number }) =>
      (await load()).extend(loadEnvironment(), id, options),
    );
  command('request', 'ask for a change that an answer offered; it needs approval like any other')
    .argument('<id>', "the answer's id")
    .argument('<number>', "the offer's number, from 1", wholeNumber)
    .action(async (id: string, number: number, output: Output) =>
      (await load()).takeOffer(loadEnvironment(), id, number, output),
    );
  approvals
    .command('freeze')
    .description('stop all changes at once')
    .action(async () => (await load()).freeze(loadEnvironment(), true));
  approvals
    .command('unfreeze')
    .description('lift the freeze')
    .action(async () => (await load()).freeze(loadEnvironment(), false));
}

function auditCommands(audit: Command): void {
  audit
    .command('query')
    .description('print the events, or the figures, of a LogQL query')
    .argument('[logql]', 'such as \'{kind="write"}\'', '{app="opsgate"}')
    .option('--since <duration>', 'how far back to look, such as 7d (default: 24h)')
    .option('--from <time>', 'the start, such as 2026-09-15T10:00; local time unless it has an offset')
    .option('--to <time>', 'the end, which is not included (default: now)')
    .option('--limit <count>', 'the most events to print', '100')
    .option('--forward', 'oldest first')
    .addOption(new Option('--format <format>').choices(['table', 'jsonl', 'csv']).default('table'))
    .addOption(new Option('--json', 'short for --format jsonl').implies({ format: 'jsonl' }))
    .action(async (query: string, options: QueryOptions) =>
      (await import('./audit/query.ts')).queryAudit(loadEnvironment(), query, options),
    );

  audit
    .command('verify')
    .description('check that no event was edited, removed or reordered')
    .action(async () => (await import('./audit/verify.ts')).verifyAudit(loadEnvironment()));
}

function operationsCommands(opsgate: Command): void {
  opsgate
    .command('provision')
    .description('create or update the queues in NATS; "up" does this itself')
    .action(async () => (await import('../launcher/queues.ts')).provisionQueues(loadEnvironment()));

  opsgate
    .command('walls')
    .description("print the services' users and permissions, for your own NATS or Redis server")
    .addArgument(new Argument('<server>').choices(['nats', 'redis']))
    .action(async (server: 'nats' | 'redis') => (await import('./secrets.ts')).printUsers(loadEnvironment(), server));

  opsgate
    .command('rotate')
    .description('replace the generated secret and admin key, while opsgate is stopped')
    .action(async () => (await import('./secrets.ts')).rotate(loadEnvironment()));

  const deadLetters = opsgate.command('dead-letters').description('see and retry messages that were given up on');
  const load = (): Promise<typeof import('./dead-letters.ts')> => import('./dead-letters.ts');
  deadLetters
    .command('list')
    .description('oldest first, with the cause and the request')
    .option('--json', 'print JSON')
    .action(async (output: { json?: boolean }) => (await load()).listDeadLetters(loadEnvironment(), output));
  for (const [verb, description] of [
    ['retry', 'put them back in their queues'],
    ['drop', 'remove them for good'],
  ] as const) {
    deadLetters
      .command(verb)
      .description(description)
      .argument('<number...>', 'as listed, or "all"')
      .action(async (which: string[]) => (await load()).settleDeadLetters(loadEnvironment(), verb, which));
  }
}

function deploymentCommands(opsgate: Command): void {
  opsgate
    .command('compose')
    .description("write each container's variables and files, from .env and opsgate.yaml, for docker compose")
    .action(async () => (await import('./compose/compose.ts')).compose(loadEnvironment()));

  opsgate
    .command('backup')
    .description('save the keys, plans, saved recipes, budgets and audit log, while running or stopped')
    .argument('<file>', 'a new file, or - for standard output')
    .option('--secret-file <path>', 'where to write the secret (default, for a generated one: <file>.secret)')
    .addOption(new Option('--no-secrets', 'write no secret file').conflicts('secretFile'))
    .action(async (file: string, options: BackupOptions) =>
      (await import('./backup/backup.ts')).backup(loadEnvironment(), file, options),
    );

  opsgate
    .command('restore')
    .description('fill an empty, stopped system from a backup; it starts with changes frozen')
    .argument('<file>', 'a backup, or - for standard input')
    .option('--keys <names>', 'the API keys that are to work again: their names with commas, "all" or "none"')
    .option('--secret-file <path>', "the backup's secret (default: <file>.secret, if it is there)")
    .option('--no-audit', "keep the audit log that is here, and leave out the backup's")
    .action(async (file: string, options: RestoreOptions) =>
      (await import('./backup/restore.ts')).restore(loadEnvironment(), file, options),
    );
}
