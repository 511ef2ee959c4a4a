import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '#test/databases/servers';
import { startSystem } from '#test/system';

test('AUDIT_DATABASE_URL keeps the log in PostgreSQL, and loses nothing when its connections are cut', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const ops = await startSystem({ env: { AUDIT_DATABASE_URL: postgres.url } });
  onTestFinished(() => ops.stop());
  const answered = async () => (await ops.ask('token usage in the last 2 hours')).data?.answers.code;

  await ops.run('return 1');
  await expect.poll(answered, { interval: 500 }).toBe(1);
  await postgres.admin(
    `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'app' AND pid <> pg_backend_pid()`,
  );
  await ops.run('return 2');
  await expect.poll(answered, { interval: 500 }).toBe(2);

  expect(await ops.cli(['audit', 'verify'])).toMatchObject({ code: 0, stdout: expect.stringContaining('intact') });
  expect(existsSync(join(ops.cwd, '.opsgate/audit.db'))).toBe(false);
}, 120_000);
