import { Argument, Command, Option } from 'commander';
import { installProxy, readProxySettings } from '#libs/runtime';
import type { AskOptions } from './ask.ts';
import { auditCommands } from './audit/commands.ts';
import { deployCommands } from './deploy/commands.ts';
import { requireSoundEnvFile } from './env-check.ts';
import { loadEnvironment } from './environment.ts';
import { fail } from './failure.ts';
import type { KeyOptions } from './keys.ts';
import { onboardingCommands } from './onboarding/commands.ts';
import { operationsCommands } from './operations/commands.ts';

type Output = { json?: boolean };

const gather = (value: string, before: string[] = []): string[] => [...before, ...value.split(',')];

function asking(command: Command): Command {
  return command
    .option('--json', 'print the whole result as JSON')
    .option('--conversation <name>', 'continue this conversation, so that follow-ups work')
    .option('--timezone <zone>', 'read and show times in this IANA zone (default: the configured one)');
}

/** Each command loads only what it needs, which keeps `ask` quick. */
function commands(): Command {
  const opsgate = new Command('opsgate').description('Ask your infrastructure a question, in Korean or English.');
  opsgate.showHelpAfterError('Add --help for usage.');
  opsgate.hook('preAction', async (_, action) => {
    // These two name the slips in `.env` among all else that they find.
    if (!['compose', 'doctor'].includes(action.name())) await requireSoundEnvFile();
    // These two must run on a configuration that is at fault. Doctor turns the proxy on itself.
    if (!['init', 'doctor'].includes(action.name())) await installProxy(readProxySettings(loadEnvironment()));
  });
  onboardingCommands(opsgate);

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

  asking(opsgate.command('ask'))
    .description('ask the running system a question')
    .argument('<text...>')
    .action(async (words: string[], options: AskOptions) =>
      (await import('./ask.ts')).ask(loadEnvironment(), { text: words.join(' ') }, options),
    );

  asking(opsgate.command('run'))
    .description('run a program in the sandbox of the running system')
    .argument('<file>', 'a JavaScript file, or - for standard input')
    .action(async (file: string, options: AskOptions) =>
      (await import('./ask.ts')).run(loadEnvironment(), file, options),
    );

  opsgate
    .command('console')
    .description('print a fresh link that signs in to the console')
    .action(async () => (await import('./sign-in.ts')).printSignInLink(loadEnvironment()));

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

  const keys = opsgate.command('keys').description('manage API keys');
  keys
    .command('create')
    .description('print a new key; it is shown this once')
    .argument('<name>')
    .addOption(
      new Option('--role <role>', 'ask, approve or audit; may be repeated').argParser(gather).makeOptionMandatory(),
    )
    .option('--owner <person>', 'who is behind the key (default: its name)')
    .option('--source <source>', 'grant a further source; may be repeated', gather)
    .option('--tool <tool>', 'limit it to MCP, and there to ask, search, execute or status; may be repeated', gather)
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

  approvalCommands(opsgate.command('approvals').description('see and decide changes'));
  auditCommands(opsgate.command('audit').description('read and verify the audit log'));
  operationsCommands(opsgate);
  deployCommands(opsgate);
  return opsgate;
}

function approvalCommands(approvals: Command): void {
  const load = (): Promise<typeof import('./approvals.ts')> => import('./approvals.ts');
  const command = (name: string, description: string): Command =>
    approvals.command(name).description(description).option('--json', 'print JSON');

  command('list', 'plans that wait for a decision, then past changes').action(async (output: Output) =>
    (await load()).listApprovals(loadEnvironment(), output),
  );
  for (const decision of ['approve', 'reject'] as const) {
    command(decision, `${decision} a plan and wait for the outcome`)
      .argument('<plan>')
      .action(async (id: string, output: Output) => (await load()).decide(loadEnvironment(), decision, id, output));
  }
  const revisits = [
    ['undo', 'plan the undoing of a change; that plan needs its own approval'],
    ['resume', 'plan again what an expired or stopped change left undone'],
  ] as const;
  for (const [to, description] of revisits) {
    command(to, description)
      .argument('<id>', "the request's id, or that of any of its plans")
      .action(async (id: string, output: Output) => (await load()).revisit(loadEnvironment(), to, id, output));
  }
  approvals
    .command('freeze')
    .description('stop all changes at once')
    .action(async () => (await load()).freeze(loadEnvironment(), true));
  approvals
    .command('unfreeze')
    .description('lift the freeze')
    .action(async () => (await load()).freeze(loadEnvironment(), false));
}

export async function runCommand(argv: string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => process.exit());
  process.on('uncaughtException', (error) => {
    // A service that has started logs its own crash, without the message, which can quote a question.
    if (process.listenerCount('uncaughtException') === 1) fail(error);
  });
  await commands().parseAsync(argv).catch(fail);
}
