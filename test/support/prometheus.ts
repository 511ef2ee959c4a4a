// Real Prometheus and Alertmanager servers for the slow tests.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { vi } from 'vitest';

/** From a series, such as `up{job="api"}`, to its `[epoch seconds, value]` samples. */
export type History = Record<string, [number, number][]>;

const TOOLS = join(import.meta.dirname, '../../.tools');
const ALERTMANAGER = join(TOOLS, 'alertmanager');
const env = { PATH: `${TOOLS}/prometheus/usr/bin:${ALERTMANAGER}:${process.env.PATH}` };

/** Starts a server that has Prometheus's flags and readiness check. Stopping it removes `data`. */
async function serve(program: string, flags: string[], cwd: string, data: string) {
  const address = `127.0.0.1:${await getPort()}`;
  const child = spawn(program, [...flags, `--web.listen-address=${address}`], { cwd, env, stdio: 'ignore' });
  const url = `http://${address}`;
  async function stop() {
    if (child.kill('SIGKILL')) await once(child, 'exit');
    await rm(data, { recursive: true, force: true });
  }
  const isReady = async () => (await fetch(`${url}/-/ready`).catch(() => undefined))?.ok;
  await vi.waitUntil(isReady, { timeout: 60_000 }).catch(async (error) => {
    await stop();
    throw error;
  });
  return { url, address, stop };
}

async function folderWith(files: Record<string, string>) {
  const folder = await mkdtemp(join(tmpdir(), 'opsgate-prometheus-'));
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  return folder;
}

/** A real, disposable Prometheus that runs by `prometheus.yml` among the files. */
export async function startPrometheusWith(files: Record<string, string>) {
  const cwd = await folderWith(files);
  return serve('prometheus', ['--config.file=prometheus.yml', '--storage.tsdb.path=data'], cwd, cwd);
}

/** A real, disposable Alertmanager, in no cluster. */
export async function startAlertmanager(config: string) {
  const data = await folderWith({ 'config.yml': config });
  const flags = [`--config.file=${data}/config.yml`, `--storage.path=${data}`, '--cluster.listen-address='];
  return serve('alertmanager', flags, existsSync(ALERTMANAGER) ? ALERTMANAGER : data, data);
}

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

  return serve('prometheus', ['--config.file=empty.yml', '--storage.tsdb.path=data'], cwd, cwd);
}
