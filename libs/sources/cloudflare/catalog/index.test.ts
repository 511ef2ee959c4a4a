import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { catalog } from './index.ts';

test('importing the catalog loads neither the SDK nor graphql', async () => {
  const script = `
    import { registerHooks } from 'node:module';
    registerHooks({ resolve: (name, context, next) => (console.log(name), next(name, context)) });
    await import(${JSON.stringify(new URL('index.ts', import.meta.url).href)});`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
  expect(stdout).toMatch(/^zod$/m);
  expect(stdout).not.toMatch(/^(?:cloudflare|graphql)\b/m);
});

test('the default quotas leave room, and a misspelt setting is refused', () => {
  expect(catalog.policy.parse({})).toEqual({ requestsPer5Minutes: 960, graphqlPer5Minutes: 240, acceptedFindings: [] });
  expect(catalog.policy.safeParse({ requestsPerMinute: 10 }).success).toBe(false);
});
