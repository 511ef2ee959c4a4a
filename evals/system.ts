import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stringify } from 'yaml';
import { GAME_POLICY, startCloudflare, startGame, type DemoCloudflare, type DemoGame } from '#demo';
import { OpsError, shipped } from '#libs/base';
import type { Environment } from '#libs/config';
import { createApiClient, type ApiClient } from '#libs/replies';
import { prepareRedis } from '#libs/runtime';

const MAIN = shipped('cli/main.ts');

/** The number of demo zones. They fill more than one API page, yet an answer that lists them is not cut short. */
const ZONES = 60;
const MAX_TOKENS = 2_000_000;
export const TIMEZONE = 'Asia/Seoul';

const POLICY = {
  timezone: TIMEZONE,
  budget: { dailyTokens: MAX_TOKENS, monthlyTokens: MAX_TOKENS, percentPerPerson: 100 },
  cloudflare: { requestsPer5Minutes: 1_000_000, graphqlPer5Minutes: 1_000_000 },
};

/**
 * The environment variables that the eval's opsgate inherits: the model's settings, and the proxy and certificates
 * needed to reach the model. No credentials for a source are passed on, so the eval cannot touch real systems.
 */
const INHERITED = /^(LLM_\w+|PATH|TMPDIR|(HTTPS?|NO)_PROXY|SSL_CERT_\w+|NODE_(EXTRA_CA_CERTS|USE_\w+))$/i;

/** A private `opsgate up` that reads the demo account. Disposing of it stops it and deletes its data. */
export interface EvalSystem extends AsyncDisposable {
  client: ApiClient;
  cloudflare: DemoCloudflare;
  game: DemoGame;
}

interface EvalSystemOptions {
  /** Whether to connect the demo's game. It is off by default, as its sources and notes would enlarge every prompt. */
  withGame?: boolean;
  defaultZone?: string;
}

export async function startEvalSystem(
  given: Environment,
  { withGame, defaultZone }: EvalSystemOptions = {},
): Promise<EvalSystem> {
  await using stack = new AsyncDisposableStack();
  // This is also the working directory of `up`, which looks there for `.env`, `opsgate.yaml` and its data.
  const directory = await mkdtemp(join(tmpdir(), 'opsgate-eval-'));
  stack.defer(() => rm(directory, { recursive: true, force: true }));
  await writeFile(join(directory, 'opsgate.yaml'), stringify({ ...POLICY, ...GAME_POLICY, defaultZone }));
  const cloudflare = await startCloudflare({ zones: ZONES, rateLimits: false, keepRequests: false });
  stack.defer(cloudflare.close);
  const streams = await prepareRedis(join(directory, 'streams'));
  stack.adopt(await streams.start(), (server) => void server.kill('SIGKILL'));
  const game = await startGame({ streamsUrl: streams.url });
  stack.defer(() => game.close());

  const env = {
    ...Object.fromEntries(Object.entries(given).filter(([name]) => INHERITED.test(name))),
    OPSGATE_PORT: '0',
    OPSGATE_AUDIT_PORT: '0',
    OPSGATE_LOG_LEVEL: 'error',
    OPSGATE_ADMIN_KEY: `opsg_${randomBytes(32).toString('base64url')}`,
    CLOUDFLARE_BASE_URL: cloudflare.url,
    CLOUDFLARE_ACCOUNT_ID: cloudflare.accountId,
    CLOUDFLARE_READ_TOKEN: cloudflare.readToken,
    ...(withGame && game.variables),
  };
  const up = spawn(process.execPath, ['--disable-warning=ExperimentalWarning', MAIN, 'up'], {
    cwd: directory,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(up, 'exit');
  stack.defer(async () => {
    up.kill();
    await exited;
  });

  for await (const line of createInterface({ input: up.stdout })) {
    const url = /^opsgate ready at (\S+)/.exec(line)?.[1];
    if (url === undefined) continue;
    const client = createApiClient({ url, key: env.OPSGATE_ADMIN_KEY });
    const owned = stack.move();
    return { client, cloudflare, game, [Symbol.asyncDispose]: () => owned.disposeAsync() };
  }
  throw new OpsError('The services for the eval did not start; the reason is above.', { code: 'start_failed' });
}
