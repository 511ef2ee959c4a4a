import { randomBytes } from 'node:crypto';
import getPort from 'get-port';
import { z } from 'zod';
import type { Environment } from '#libs/config';
import { connectClient } from '../client.ts';
import { forkReady, supervise, type Supervised } from './supervisor.ts';

const DEMO = new URL('../../demo/main.ts', import.meta.url);
const BANNER = 'Demo data from a simulated Cloudflare account (데모 데이터)';
const SAMPLE = 'cache savings for example.com over the last 6 hours';

const Listening = z.object({ url: z.string(), accountId: z.string() });

/** Starts the simulated account. The services reach it through their ordinary settings. */
export async function startDemo(env: Environment): Promise<{ demo: Supervised; variables: Environment }> {
  const [readToken, writeToken] = [randomBytes(20).toString('hex'), randomBytes(20).toString('hex')];
  const settings = {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith('DEMO_'))),
    DEMO_PORT: String(await getPort({ host: '127.0.0.1' })),
    DEMO_READ_TOKEN: readToken,
    DEMO_WRITE_TOKEN: writeToken,
  };
  let listening: unknown;
  const demo = await supervise('The demo', async () => {
    const [child, message] = await forkReady('The demo', DEMO, [], settings);
    listening = message;
    return child;
  });

  const { url, accountId } = Listening.parse(listening);
  return {
    demo,
    variables: {
      CLOUDFLARE_BASE_URL: url,
      CLOUDFLARE_ACCOUNT_ID: accountId,
      CLOUDFLARE_READ_TOKEN: readToken,
      CLOUDFLARE_WRITE_TOKEN: writeToken,
      OPSGATE_BANNER: BANNER,
    },
  };
}

export async function showSample(env: Environment): Promise<void> {
  const { text } = await connectClient(env).settle('/requests', { text: SAMPLE });
  console.log(`
> ${SAMPLE}

${text}

In another terminal, try:
  bin/opsgate ask "list zones"
  bin/opsgate ask "example.org DNS 레코드 보여줘"
  bin/opsgate ask "create an R2 bucket named my-first-bucket"
  bin/opsgate ask help

To use your own account, put CLOUDFLARE_READ_TOKEN in .env and start again. Ctrl-C stops everything.`);
}
