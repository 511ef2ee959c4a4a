import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import getPort from 'get-port';
import { stringify } from 'yaml';
import { z } from 'zod';
import { readYaml, variablesOf, type Environment, type Policy, type Settings } from '#libs/config';
import { catalogs } from '#libs/connectors';
import { prepareRedis } from '#libs/local-servers';
import { commandName, shipped } from '#libs/shipped';
import { GAME_POLICY, GAME_SOURCES } from '../../demo/game/settings.ts';
import { gameMcpPolicy } from '../../demo/mcp/settings.ts';
import { connectClient } from '../client.ts';
import { forkReady, supervise, type Supervised } from './supervisor.ts';

const DEMO = shipped('demo/main.ts');
const BANNER = 'Demo data from a simulated Cloudflare account and game (데모 데이터)';
const SAMPLE = 'cache savings for example.com over the last 6 hours';

const Listening = z.object({ url: z.string(), accountId: z.string(), game: z.record(z.string(), z.string()) });

const newSecret = (): string => randomBytes(20).toString('hex');
const freePort = async (): Promise<string> => String(await getPort({ host: '127.0.0.1' }));

/**
 * Starts the simulated account and the game, and adds their processes to `running`. Returns the ordinary settings by
 * which the services reach them, with every variable of a real source unset.
 */
export async function startDemo(
  env: Environment,
  settings: Settings,
  policy: Policy,
  running: Supervised[],
): Promise<Environment> {
  const streams = await prepareRedis(join(settings.OPSGATE_DATA_DIR, 'demo-redis'));
  running.push(await supervise("The demo's redis-server", () => streams.start()));

  // Chosen here, so that they hold when the demo is started again.
  const own = {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith('DEMO_'))),
    DEMO_PORT: await freePort(),
    DEMO_READ_TOKEN: newSecret(),
    DEMO_WRITE_TOKEN: newSecret(),
    DEMO_STREAMS_URL: streams.url,
    DEMO_SQL_PORT: await freePort(),
    DEMO_TELEMETRY_PORT: await freePort(),
    DEMO_GAME_SECRET: newSecret(),
    DEMO_GAME_WRITE_SECRET: newSecret(),
  };
  let listening: unknown;
  running.push(
    await supervise('The demo', async () => {
      const [child, message] = await forkReady('The demo', DEMO, [], own);
      listening = message;
      return child;
    }),
  );

  const { url, accountId, game } = Listening.parse(listening);
  const real = catalogs.flatMap((catalog) =>
    (['read', 'write'] as const).flatMap((kind) => variablesOf(catalog, policy, kind)),
  );
  return {
    ...Object.fromEntries(real.map((name) => [name, undefined])),
    ...game,
    CLOUDFLARE_BASE_URL: url,
    CLOUDFLARE_ACCOUNT_ID: accountId,
    CLOUDFLARE_READ_TOKEN: own.DEMO_READ_TOKEN,
    CLOUDFLARE_WRITE_TOKEN: own.DEMO_WRITE_TOKEN,
    OPSGATE_CONFIG: await writeDemoPolicy(settings, policy, Number(own.DEMO_TELEMETRY_PORT)),
    OPSGATE_BANNER: BANNER,
  };
}

/** The user's own file, with the game in place of their sources. Returns its path. */
async function writeDemoPolicy(settings: Settings, { slack, grants }: Policy, gamePort: number): Promise<string> {
  const file = settings.OPSGATE_CONFIG ?? 'opsgate.yaml';
  const written = existsSync(file) ? readYaml(file, z.looseObject({})).value : {};
  const allowedIn = [...slack.channels, ...slack.users];
  const merged = {
    ...written,
    ...GAME_POLICY,
    mcp: gameMcpPolicy(gamePort),
    instances: {},
    grants: { ...grants, ...Object.fromEntries(GAME_SOURCES.map((source) => [source, [...allowedIn]])) },
  };
  const path = join(settings.OPSGATE_DATA_DIR, 'demo.yaml');
  await writeFile(path, stringify(merged), { mode: 0o600 });
  return path;
}

export async function showSample(env: Environment): Promise<void> {
  const { text } = await connectClient(env).settle('/requests', { text: SAMPLE });
  const opsgate = commandName();
  console.log(`
> ${SAMPLE}

${text}

In another terminal, try:
  ${opsgate} ask "list zones"
  ${opsgate} ask "example.org DNS 레코드 보여줘"
  ${opsgate} ask "room A4BX"
  ${opsgate} ask "runbook for a stuck room"
  ${opsgate} ask "create an R2 bucket named my-first-bucket"
  ${opsgate} ask help

To use your own account, put CLOUDFLARE_READ_TOKEN in .env and start again. Ctrl-C stops everything.`);
}
