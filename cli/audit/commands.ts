import { Option, type Command } from 'commander';
import { loadEnvironment } from '../environment.ts';
import type { QueryOptions } from './query.ts';

export function auditCommands(audit: Command): void {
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
      (await import('./query.ts')).queryAudit(loadEnvironment(), query, options),
    );

  audit
    .command('verify')
    .description('check that no event was edited, removed or reordered')
    .action(async () => (await import('./verify.ts')).verifyAudit(loadEnvironment()));
}
