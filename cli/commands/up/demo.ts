import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { z } from 'zod';
import { commandName } from '#libs/base';
import { readYaml, variableNames, type Environment, type Policy, type Settings } from '#libs/config';
import { prepareRedis } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { GAME_POLICY, GAME_SOURCES } from '../../../demo/game/settings.ts';
import { connectClient } from '../../client.ts';
import { supervise, type Supervised } from './supervisor.ts';

const BANNER = 'Demo data from a simulated Cloudflare account and game (데모 데이터)';
const SAMPLE = 'cache savings for example.com over the last 6 hours';

const newSecret = (): string => randomBytes(20).toString('hex');

/**
 * Starts the simulated account and the game in this process, and adds them to `running`. Returns the ordinary settings
 * by which the services reach them, with every variable of a real source unset.
 */
export async function startDemo(
  env: Environment,
  settings: Settings,
  policy: Policy,
  running: Supervised[],
): Promise<Environment> {
  const streams = await prepareRedis(join(settings.OPSGATE_DATA_DIR, 'demo-redis'));
  running.push(await supervise("The demo's redis-server", () => streams.start()));

  const { serveAccount, serveGame } = await import('../../../demo/serve.ts');
  const account = await serveAccount({ ...env, DEMO_READ_TOKEN: newSecret(), DEMO_WRITE_TOKEN: newSecret() });
  running.push({ stop: account.close });
  const game = await serveGame(env, streams.url);
  running.push({ stop: () => game.close() });

  const real = catalogs.flatMap((catalog) =>
    (['read', 'write'] as const).flatMap((kind) => variableNames(catalog, policy, kind)),
  );
  return {
    ...Object.fromEntries(real.map((name) => [name, undefined])),
    ...game.variables,
    CLOUDFLARE_BASE_URL: account.url,
    CLOUDFLARE_ACCOUNT_ID: account.accountId,
    CLOUDFLARE_READ_TOKEN: account.readToken,
    CLOUDFLARE_WRITE_TOKEN: account.writeToken,
    OPSGATE_CONFIG: await writeDemoPolicy(settings, policy, game.mcpPolicy),
    OPSGATE_BANNER: BANNER,
  };
}

/** The simulated account can take any change. Rules with a free expression stay off, to show what a refusal says. */
function demoActions(): string[] {
  const actions = catalogs.find(({ name }) => name === 'cloudflare')?.changes?.actions ?? [];
  return actions.filter(({ name, optIn }) => optIn && name !== 'waf:updateRules').map(({ name }) => name);
}

/** Writes a copy of the user's policy file, with the demo's game in place of their sources. Returns the copy's path. */
async function writeDemoPolicy(settings: Settings, { slack, grants, actions }: Policy, mcp: object): Promise<string> {
  const file = settings.OPSGATE_CONFIG ?? 'opsgate.yaml';
  const written = existsSync(file) ? readYaml(file, z.looseObject({})).value : {};
  const allowedIn = [...slack.channels, ...slack.users];
  const merged = {
    ...written,
    // These sections are emptied, because they would refer to the user's instances, which the demo removes.
    ...Object.fromEntries(catalogs.filter(({ references }) => references).map(({ name }) => [name, {}])),
    ...GAME_POLICY,
    mcp,
    instances: {},
    actions: { ...Object.fromEntries(demoActions().map((name) => [name, 'approval'])), ...actions },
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

To use your own account, run "${opsgate} init" and start again. Ctrl-C stops everything.`);
}
