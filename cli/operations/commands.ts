import { Argument, type Command } from 'commander';
import { loadEnvironment } from '../environment.ts';

export function operationsCommands(opsgate: Command): void {
  opsgate
    .command('provision')
    .description('create or update the queues in NATS; "up" does this itself')
    .action(async () => (await import('./queues.ts')).provisionQueues(loadEnvironment()));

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
