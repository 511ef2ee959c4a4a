// A real Chromium for the console's tests.
import { spawnSync } from 'node:child_process';
import { chromium, type BrowserContextOptions } from 'playwright-core';

const executablePath = spawnSync('sh', ['-c', 'command -v chromium || command -v chromium-browser'], {
  encoding: 'utf8',
}).stdout.trim();

/** Says so when the browser tests are skipped. */
export function lacksChromium() {
  if (executablePath) return false;
  process.stderr.write("The console's browser tests are skipped: there is no chromium on PATH.\n");
  return true;
}

/** Set-up has already built the console. Building it here would take the page away from another file's tests. */
export async function startBrowser() {
  const browser = await chromium.launch({ executablePath });
  return {
    /** A profile of its own. `faults` collects uncaught errors and whatever the page's policy blocked. */
    async open(url: string, options: BrowserContextOptions = {}) {
      const context = await browser.newContext({ locale: 'en-US', timezoneId: 'Asia/Seoul', ...options });
      const page = await context.newPage();
      const faults: string[] = [];
      const requested: string[] = [];
      page.on('pageerror', ({ message }) => faults.push(message));
      page.on('console', (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
      page.on('request', (request) => requested.push(request.url()));
      await page.goto(url);
      return { page, faults, requested, [Symbol.asyncDispose]: () => context.close() };
    },
    close: () => browser.close(),
  };
}
