import { deepStrictEqual } from 'node:assert';
import { domainToASCII } from 'node:url';
import { z } from 'zod';
import { startCloudflare, type DemoCloudflare } from '#demo';
import { connectRedis } from '#libs/runtime';
import { testRun } from '#test/gate';
import { silentLog, startRedis } from '#test/servers';
import { createReader } from '../../libs/sources/cloudflare/read/index.ts';

const LATENCY_MS = 100;
const ZONES = 300;

const ZonePage = z.object({
  result: z.array(z.object({ id: z.string(), name: z.string() })),
  result_info: z.object({ total_pages: z.number() }),
});
const Setting = z.object({ result: z.object({ value: z.string() }) });
const Modes = z.object({ zones: z.array(z.object({ zone: z.string(), mode: z.string() })) });

export interface FleetTimings {
  zones: number;
  fleetMs: number;
  sequentialMs: number;
  speedup: number;
}

/**
 * Times reading the SSL mode of every zone: by the recipe, with cold caches and the default quota, and by a plain loop.
 */
export async function benchFleet(): Promise<FleetTimings> {
  const [server, demo] = await Promise.all([startRedis(), startCloudflare({ zones: ZONES, latencyMs: LATENCY_MS })]);
  const redis = connectRedis(server.url, silentLog);
  try {
    const variables = {
      CLOUDFLARE_READ_TOKEN: demo.readToken,
      CLOUDFLARE_ACCOUNT_ID: demo.accountId,
      CLOUDFLARE_BASE_URL: demo.url,
    };
    const reader = createReader({ instances: [{ name: 'default', variables }], policy: {}, redis, log: silentLog });
    const fleet = await timed(async () => {
      const outcome = await reader.open(testRun().run).runRecipe?.('ssl.mode', { zones: 'all' });
      return new Map(Modes.parse(outcome?.data).zones.map(({ zone, mode }) => [zone, mode]));
    });
    const sequential = await timed(() => readOneByOne(demo));
    deepStrictEqual(fleet.modes, sequential.modes);
    return { zones: ZONES, fleetMs: fleet.ms, sequentialMs: sequential.ms, speedup: sequential.ms / fleet.ms };
  } finally {
    redis.disconnect();
    await Promise.all([demo.close(), server.stop()]);
  }
}

async function readOneByOne({ url, readToken }: DemoCloudflare): Promise<Map<string, string>> {
  const get = async (path: string): Promise<unknown> =>
    (await fetch(url + path, { headers: { authorization: `Bearer ${readToken}` } })).json();
  const modes = new Map<string, string>();
  for (let page = 1, pages = 1; page <= pages; page++) {
    const { result, result_info } = ZonePage.parse(await get(`/zones?per_page=50&page=${page}`));
    pages = result_info.total_pages;
    for (const { id, name } of result)
      modes.set(domainToASCII(name), Setting.parse(await get(`/zones/${id}/settings/ssl`)).result.value);
  }
  return modes;
}

async function timed(read: () => Promise<Map<string, string>>): Promise<{ modes: Map<string, string>; ms: number }> {
  const start = performance.now();
  const modes = await read();
  return { modes, ms: performance.now() - start };
}
