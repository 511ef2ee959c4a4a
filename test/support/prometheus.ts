// A real Prometheus server for the slow tests.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { vi } from 'vitest';

/** From a series, such as `up{job="api"}`, to its `[epoch seconds, value]` samples. */
export type History = Record<string, [number, number][]>;

const env = { PATH: `${join(import.meta.dirname, '../../.tools/prometheus/usr/bin')}:${process.env.PATH}` };

/** A real, disposable Prometheus that holds `history` and scrapes nothing. */
export async function startPrometheus(history: History) {
  const cwd = await mkdtemp(join(tmpdir(), 'opsgate-prometheus-'));
  const lines = Object.entries(history).flatMap(([series, samples]) =>
    samples.map(([at, value]) => `${series} ${value} ${at}`),
  );
  await writeFile(join(cwd, 'history.txt'), [...lines, '# EOF\n'].join('\n'));
  await writeFile(join(cwd, 'empty.yml'), '');
  await promisify(execFile)('promtool', ['tsdb', 'create-blocks-from', 'openmetrics', 'history.txt', 'data'], {
    cwd,
    env,
  });

  const address = `127.0.0.1:${await getPort()}`;
  const flags = ['--config.file=empty.yml', '--storage.tsdb.path=data', `--web.listen-address=${address}`];
  const child = spawn('prometheus', flags, { cwd, env, stdio: 'ignore' });
  const url = `http://${address}`;
  async function stop() {
    if (child.kill('SIGKILL')) await once(child, 'exit');
    await rm(cwd, { recursive: true, force: true });
  }
  const isReady = async () => (await fetch(`${url}/-/ready`).catch(() => undefined))?.ok;
  await vi.waitUntil(isReady, { timeout: 60_000 }).catch(async (error) => {
    await stop();
    throw error;
  });
  return { url, stop };
}
