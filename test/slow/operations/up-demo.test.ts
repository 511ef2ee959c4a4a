import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { launch, opsgate } from '#test/launcher';

test("up --demo reaches none of the user's own sources, and keeps the rest of their policy", async () => {
  let reached = 0;
  const own = createServer((socket) => (reached++, socket.destroy())).listen(0, '127.0.0.1');
  await once(own, 'listening');
  const host = `127.0.0.1:${own.address().port}`;
  const cwd = await mkdtemp(join(tmpdir(), 'opsgate-demo-'));
  const policy = {
    timezone: 'Asia/Seoul',
    approval: { ttl: '7m' },
    slack: { channels: ['C0OPS'], users: ['U0ALICE'] },
    instances: { loki: ['eu'] },
    sql: { tables: { orders: {} } },
  };
  await writeFile(join(cwd, 'opsgate.yaml'), stringify(policy));
  const env = {
    OPSGATE_PORT: '0',
    SQL_URL: `postgres://${host}/own`,
    STREAMS_REDIS_URL: `redis://${host}`,
    LOKI_USERNAME: 'own',
    ...Object.fromEntries(
      ['LOKI_URL', 'LOKI_URL_EU', 'TEMPO_URL', 'PROMETHEUS_URL', 'GRAFANA_URL'].map((name) => [name, `http://${host}`]),
    ),
  };
  const up = await launch(['up', '--demo'], { cwd, env });
  onTestFinished(async () => {
    await up.stop();
    own.close();
    await rm(cwd, { recursive: true });
  });

  const { code, stdout } = await opsgate(['ask', 'room A4BX'], { cwd, env });
  expect([code, reached, stdout.includes(host)]).toEqual([0, 0, false]);
  expect(stdout).toMatch(/dead-lettered.*Demo data.*Asia\/Seoul/s);
  expect(parse(await readFile(join(cwd, '.opsgate/demo.yaml'), 'utf8'))).toMatchObject({
    approval: policy.approval,
    grants: { sql: ['C0OPS', 'U0ALICE'], tempo: ['C0OPS', 'U0ALICE'] },
  });
}, 120_000);
