// @cloudflare/codemode on a local workerd. Plain JavaScript, because its packages are absent when types are checked.
/* oxlint-disable typescript/no-unsafe-assignment, typescript/no-unsafe-call */
/* oxlint-disable typescript/no-unsafe-member-access, typescript/no-unsafe-return */
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { build } from 'esbuild';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';

/** The host functions live in the parent Worker, which is the peer's best case. */
const WORKER = `
  import { DynamicWorkerExecutor } from '@cloudflare/codemode';
  import { createTools } from '../sandbox-workloads.ts';
  const fns = createTools();
  export default {
    async fetch(request, env) {
      const executor = new DynamicWorkerExecutor({ loader: env.LOADER, timeout: 30000, globalOutbound: null });
      const code = 'async () => {' + (await request.text()) + '\\n}';
      return Response.json(await executor.execute(code, [{ name: 'tools', fns }]));
    },
  };`;

export async function startPeer() {
  const bundle = await build({
    stdin: { contents: WORKER, resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
    format: 'esm',
    external: ['cloudflare:*', 'node:*'],
  });
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      host: '127.0.0.1',
      port: 0,
      // Otherwise Miniflare downloads a file.
      cf: false,
      telemetry: { enabled: false },
      modules: true,
      script: bundle.outputFiles[0].text,
      compatibilityDate: '2026-06-01',
      workerLoaders: { LOADER: {} },
      outboundService: () => new Response('no network', { status: 403 }),
    }),
  );
  const url = await miniflare.ready;
  const agent = new Agent({ keepAlive: true, timeout: 2000 });

  return {
    async run(code) {
      const response = await new Promise((resolve, reject) => {
        request(url, { method: 'POST', agent }, resolve).on('error', reject).end(code);
      });
      const { result, error } = await json(response);
      if (error) throw new Error(error);
      return result;
    },
    async close() {
      agent.destroy();
      await miniflare.dispose();
    },
  };
}
