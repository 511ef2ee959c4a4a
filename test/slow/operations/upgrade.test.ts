import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { extract } from 'tar';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startCloudflare } from '#demo';
import { shipped } from '#libs/base';
import { launch, opsgate } from '#test/launcher';

const fixture = (name) => shipped(`test/data/release-0.1/${name}`);
const stored = JSON.parse(readFileSync(fixture('contents.json'), 'utf8'));

describe.each(['data directory', 'backup'])('the %s of opsgate 0.1', (form) => {
  const cwd = mkdtempSync(join(tmpdir(), 'opsgate-upgrade-'));
  let cloudflare, place, up;

  async function call(method, path, body?, key = stored.keys.kept) {
    const headers = { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };
    const response = await fetch(`${up.url}/v1${path}`, { method, headers, body: JSON.stringify(body) });
    return { code: response.status, ...(await response.json()) };
  }
  const approve = ({ approval }) => call('POST', `/approvals/${approval.id}`, { decision: 'approve' });
  const records = () => cloudflare.account.zone('example.com').records;
  const countOf = (name) => records().filter((record) => record.name === name).length;

  beforeAll(async () => {
    cloudflare = await startCloudflare({ rateLimits: false });
    records().push({ ...stored.record });
    const env = {
      OPSGATE_PORT: '0',
      OPSGATE_DATA_DIR: 'data',
      CLOUDFLARE_BASE_URL: cloudflare.url,
      CLOUDFLARE_READ_TOKEN: cloudflare.readToken,
      CLOUDFLARE_WRITE_TOKEN: cloudflare.writeToken,
    };
    place = { cwd, env };
    if (form === 'backup') {
      copyFileSync(fixture('backup.bin'), join(cwd, 'backup'));
      const { code, stderr } = await opsgate(['restore', 'backup', '--keys', 'all'], place);
      if (code !== 0) throw new Error(stderr);
    } else {
      mkdirSync(join(cwd, 'data'));
      await extract({ file: fixture('data-directory.tar.gz'), cwd: join(cwd, 'data') });
    }
    up = await launch(['up'], place);
    if (form === 'backup') await call('DELETE', '/freeze');
  });
  afterAll(async () => {
    await up?.stop();
    await cloudflare.close();
    rmSync(cwd, { recursive: true, force: true });
  });

  test('keeps its keys, and what they asked', async () => {
    const path = `/requests/${stored.answered}`;
    expect(await call('GET', path)).toMatchObject({ status: 'answered', data: { headline: 'Zone example.com' } });
    expect((await call('GET', path, undefined, stored.keys.revoked)).code).toBe(401);
  });

  test('runs its saved recipe', async () => {
    const result = await call('POST', '/requests', { text: 'name the main zone' });
    expect(result).toMatchObject({ status: 'answered', data: { headline: 'Zone example.com' } });
  });

  test('lets its waiting change be applied, once', async () => {
    const current = () => call('GET', `/requests/${stored.waiting}`);
    // A restore closes every open plan, and planning it again gives a new card.
    await expect.poll(async () => (await current()).status === 'awaiting_approval').toBe(form !== 'backup');
    const card = await (form === 'backup' ? call('POST', `/requests/${stored.waiting}/resume`) : current());
    expect(card.status).toBe('awaiting_approval');
    expect(await approve(card)).toMatchObject({ status: 'applied' });
    expect(countOf('waiting.example.com')).toBe(1);
  });

  test('undoes its applied change', async () => {
    expect(await approve(await call('POST', `/requests/${stored.applied}/undo`))).toMatchObject({ status: 'applied' });
    expect(countOf('applied.example.com')).toBe(0);
  });

  test('goes on with its audit chain', async () => {
    await up.stop();
    const { stdout } = await opsgate(['audit', 'verify'], place);
    expect(Number(/intact: (\d+) events/.exec(stdout)?.[1])).toBeGreaterThan(stored.events);
    expect(stdout).not.toContain('pruned');
  });
});
