import { flushCompileCache } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const WATCH_MS = 1_000;
const QUIET_CPU_MICROSECONDS = 30_000;

/**
 * Start-up leaves some 30 MB of garbage and spare heap, which V8 may keep for as long as the process idles. This frees
 * that memory once, after the first quiet second, so that the pause delays no request.
 */
export function releaseStartUpMemory(): void {
  let before = process.cpuUsage();
  const watch = setInterval(() => {
    const { user, system } = process.cpuUsage(before);
    before = process.cpuUsage();
    if (user + system > QUIET_CPU_MICROSECONDS) return;
    clearInterval(watch);
    // Node would otherwise hold the compiled code in memory until the process ends, and lose it if it is killed.
    flushCompileCache();
    setFlagsFromString('--expose-gc');
    runInNewContext("gc({ type: 'major', execution: 'sync', flavor: 'last-resort' })");
    setFlagsFromString('--no-expose-gc');
  }, WATCH_MS).unref();
}
