import { enableCompileCache } from 'node:module';

// Before anything else loads, since it spares every later start the parsing and type stripping.
enableCompileCache();
const { runCommand } = await import('./commands.ts');
await runCommand(process.argv);
