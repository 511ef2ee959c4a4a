import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startSystem } from '#test/system';

const SUITE = fileURLToPath(new URL('../../node_modules/.bin/conformance', import.meta.url));

/** These need the suite's own diagnostic tools, or prompts and resources, which opsgate does not serve. */
const NOT_APPLICABLE = [
  'server-stateless:sep-2575-server-rejects-undeclared-capability',
  'server-stateless:sep-2575-missing-capability-http-400',
  'server-stateless:sep-2575-http-server-no-independent-requests-on-stream',
  'server-stateless:sep-2575-server-no-log-without-loglevel',
  'caching:sep-2549-prompts-list-caching-hints',
  'caching:sep-2549-resources-list-caching-hints',
  'caching:sep-2549-resources-templates-list-caching-hints',
];

let system, proxy, baseline;
beforeAll(async () => {
  system = await startSystem();
  baseline = join(system.cwd, 'baseline.yml');
  await writeFile(baseline, stringify({ server: NOT_APPLICABLE }));

  // The suite cannot send a key, so this adds one and passes all else on as it is.
  const key = await system.createKey('conformance');
  proxy = createServer((incoming, outgoing) => {
    const headers = [...incoming.rawHeaders, 'Authorization', `Bearer ${key}`];
    const onward = request(`${system.url}/mcp`, { method: incoming.method, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.rawHeaders).flushHeaders();
      answer.pipe(outgoing);
    });
    outgoing.on('close', () => onward.destroy());
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
});
afterAll(async () => {
  proxy?.close();
  await system?.stop();
});

test.for([
  ['2026-07-28', 'tools-list'],
  ['2026-07-28', 'http-header-validation'],
  ['2026-07-28', 'dns-rebinding-protection'],
  ['2026-07-28', 'server-sse-multiple-streams'],
  ['2026-07-28', 'server-stateless'],
  ['2026-07-28', 'caching'],
  ['2025-11-25', 'server-initialize'],
  ['2025-11-25', 'ping'],
  ['2025-11-25', 'tools-list'],
])('the official suite for %s passes %s', async ([version, scenario]) => {
  const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
  const options = ['--url', url, '--spec-version', version, '--scenario', scenario, '--expected-failures', baseline];
  const { error, stdout } = await new Promise((resolve) => {
    execFile(process.execPath, [SUITE, 'server', ...options], { cwd: system.cwd }, (error, stdout) =>
      resolve({ error, stdout }),
    );
  });
  expect(error && stdout).toBeNull();
  expect(stdout).toMatch(/Passed: [1-9]/);
});
