import { Option, type Command } from 'commander';
import { loadEnvironment } from '../environment.ts';
import type { BackupOptions } from './backup/backup.ts';
import type { RestoreOptions } from './backup/restore.ts';

export function deployCommands(opsgate: Command): void {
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
