import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { shipped } from '#libs/base';
import { opsgate } from '#test/launcher';

let cwd: string;
beforeEach(() => void (cwd = mkdtempSync(join(tmpdir(), 'opsgate-init-'))));
afterEach(() => rmSync(cwd, { recursive: true }));

const init = (args: string[], env = {}) => opsgate(['init', ...args], { cwd, env });
const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
const write = (name: string, text: string) => writeFileSync(join(cwd, name), text, { mode: 0o644 });

test('flags and the environment write both files, and no secret is printed', async () => {
  const { code, stdout, stderr } = await init(
    [
      '--slack-app-token',
      ' "xapp-s3cret" ',
      '--channel',
      'https://a.slack.com/archives/C0OPS',
      '--approver',
      'u0aaa,U0BBB',
      '--timezone',
      'Asia/Seoul',
    ],
    { SLACK_BOT_TOKEN: 'xoxb-s3cret', CLOUDFLARE_READ_TOKEN: 'Bearer read-s3cret', LLM_MODEL: '' },
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).not.toContain('s3cret');
  expect(parseEnv(read('.env'))).toEqual({
    SLACK_BOT_TOKEN: 'xoxb-s3cret',
    SLACK_APP_TOKEN: 'xapp-s3cret',
    CLOUDFLARE_READ_TOKEN: 'read-s3cret',
  });
  expect(statSync(join(cwd, '.env')).mode & 0o777).toBe(0o600);
  expect(parse(read('opsgate.yaml'))).toEqual({
    version: 1,
    timezone: 'Asia/Seoul',
    slack: { channels: ['C0OPS'], approvers: ['U0AAA', 'U0BBB'] },
  });
  const [, schema] = /^# yaml-language-server: \$schema=(.+)/.exec(read('opsgate.yaml'))!;
  expect(JSON.parse(read(schema)).title).toBe('opsgate.yaml');
});

test('a second run keeps every variable, key, comment and line end', async () => {
  const env = (token: string) =>
    `# ours\r\nSQL_URL='postgres://a:b#c@db/app'\r\nCLOUDFLARE_READ_TOKEN=${token} # June\r\n`;
  const policy = (ids: string) =>
    `# ours\nslack:\n  channels: [${ids}] # ops\n\nsql:\n  tables:\n    rooms: {} # all\n`;
  write('.env', env('old'));
  write('opsgate.yaml', policy('C0OPS'));

  const { stdout } = await init(['--cloudflare-read-token', 'new', '--channel', 'C0OPS', 'C0DEV']);
  expect(stdout).toContain('replaced CLOUDFLARE_READ_TOKEN');
  expect(read('.env')).toBe(env('new'));
  expect(statSync(join(cwd, '.env')).mode & 0o777).toBe(0o600);
  expect(read('opsgate.yaml').replace(/^.*\n/, '')).toBe(policy('C0OPS, C0DEV'));
});

test.each([
  [[], 'no terminal to ask in'],
  [['--slack-bot-token', 'xapp-1', '--slack-app-token', 'xoxb-1'], 'Are they swapped?'],
  [['--cloudflare-write-token', '"Bearer same"'], 'read and write tokens are the same'],
  [['--llm-base-url', 'http://127.0.0.1:2/v1'], 'LLM_API_KEY would be sent to the new address'],
])('%j is refused, and nothing is written', async (args, message) => {
  const saved = 'CLOUDFLARE_READ_TOKEN=same\nLLM_BASE_URL=http://127.0.0.1:1/v1\nLLM_MODEL=m\nLLM_API_KEY=k\n';
  write('.env', saved);
  expect(await init(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect([readdirSync(cwd), read('.env')]).toEqual([['.env'], saved]);
});

test('--mitigations allows the six actions, keeps a forbidden one, and names the permissions', async () => {
  write('opsgate.yaml', "actions: { 'waf:rateLimit': forbidden } # ours\n");
  expect((await init(['--links', '--mitigations'])).stdout).toMatch(/Zone WAF > Edit +waf:block$/m);
  const { stdout } = await init(['--mitigations']);
  expect(stdout).toMatch(/Cache Purge[^]*Zone Settings > Edit[^]*Zone WAF > Edit[^]*forbids waf:rateLimit/);
  expect(read('opsgate.yaml')).toContain('# ours');
  expect(parse(read('opsgate.yaml')).actions).toEqual({
    'waf:block': 'approval',
    'waf:rateLimit': 'forbidden',
    'zone:underAttack': 'approval',
    'zone:developmentMode': 'approval',
    'zone:setSetting': 'approval',
    'cache:purgeScoped': 'approval',
  });
});

test("--links holds the manifest, and the permissions of the policy's actions", async () => {
  write('opsgate.yaml', "actions: { 'zone:create': forbidden, 'ssl:setMode': approval }");
  const { stdout } = await init(['--links']);
  const [slack, reading, writing] = stdout.match(/^https:.*/gm)!.map((link) => new URL(link).searchParams);
  expect(JSON.parse(slack.get('manifest_json')!)).toEqual(
    parse(readFileSync(shipped('deploy/slack-manifest.yaml'), 'utf8')),
  );
  expect(JSON.parse(writing.get('permissionGroupKeys')!).map(({ key }) => key)).toEqual([
    'dns',
    'cache',
    'workers_r2',
    'zone_settings',
  ]);
  expect([reading.get('to'), writing.get('to')]).toEqual([null, '/:account/api-tokens']);
  expect(stdout).toContain('+ Zone > Cache Rules > Edit');
});
