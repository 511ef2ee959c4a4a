#!/usr/bin/env node
// The `opsgate` program. It checks the version of Node, turns on the compile cache, and only then loads the commands.
//
// commands/ has a file or a folder for each command. The rest is shared by several commands: environment/ reads `.env`,
// data-directory/ holds secrets and the lock, launcher/ prepares services, and client.ts calls the HTTP API.
import { lstatSync, mkdirSync } from 'node:fs';
// An old Node must get as far as the version check, and importing a name that it lacks would stop it sooner.
import module from 'node:module';
import { userInfo } from 'node:os';
import { join } from 'node:path';

const OLDEST_NODE = 24;
const OTHERS_MAY_WRITE = 0o022;

/**
 * Turns on Node's compile cache, so that later starts need not compile every package. Anyone who can write to the cache
 * can run code as this user. So the cache is kept in the user's own folder, not in Node's default under /tmp. Without
 * such a folder, starts are just slower.
 */
function enableCompileCache(): void {
  if (process.env.NODE_COMPILE_CACHE) return;
  try {
    const directory = join(process.env.XDG_CACHE_HOME || join(userInfo().homedir, '.cache'), 'opsgate');
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    const { uid, mode } = lstatSync(directory);
    if (uid !== process.geteuid?.() || mode & OTHERS_MAY_WRITE) return;
    module.enableCompileCache(directory);
    // Services and worker threads find the cache through this variable.
    process.env.NODE_COMPILE_CACHE = directory;
  } catch {
    // The file system is read-only, or the user has no home.
  }
}

if (Number.parseInt(process.versions.node) < OLDEST_NODE) {
  console.error(`Install Node ${OLDEST_NODE} or newer (this is ${process.versions.node}), then run this again.`);
  process.exit(1);
}

enableCompileCache();
const { runCommand } = await import('./commands/index.ts');
await runCommand(process.argv);
