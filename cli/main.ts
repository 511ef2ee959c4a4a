#!/usr/bin/env node
// An old Node must get as far as the check, so nothing that it lacks is imported by name.
import module from 'node:module';

const OLDEST_NODE = 24;

if (Number.parseInt(process.versions.node) < OLDEST_NODE) {
  console.error(`Install Node ${OLDEST_NODE} or newer (this is ${process.versions.node}), then run this again.`);
  process.exit(1);
}

// Before anything else loads, since it spares every later start the parsing.
module.enableCompileCache();
const { runCommand } = await import('./commands/index.ts');
await runCommand(process.argv);
