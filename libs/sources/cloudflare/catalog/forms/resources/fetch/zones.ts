// Reads zones afresh. The directory may be minutes old, so no fact in an answer comes from it.
import pMap from 'p-map';
import { z } from 'zod';
import { PlanTier, type Account, type CloudflareApi, type Zone } from '../../../api.ts';
import { lenient, parse, Text } from '../../../kit/parse.ts';
import { collect, nameAccounts, tryRead } from '../../../kit/scan.ts';
import { ZoneName } from '../../../kit/scope.ts';

const Names = z.array(z.string()).catch([]);
const ZoneDetails = z.object({
  id: z.string(),
  name: ZoneName,
  status: z.string(),
  paused: z.boolean().catch(false),
  type: Text,
  plan: PlanTier,
  account: lenient(z.object({ id: Text, name: Text })),
  name_servers: Names,
  original_name_servers: Names,
  original_registrar: Text,
  created_on: Text,
  activated_on: Text,
});
export type ZoneDetails = z.infer<typeof ZoneDetails>;

export interface ListedZone {
  zone: Zone;
  details: ZoneDetails;
}

export async function readZone(api: CloudflareApi, zone: Zone, options: { bulk: boolean }): Promise<ZoneDetails> {
  return parse(ZoneDetails, await api.get(zone.account, `/zones/${zone.id}`, options));
}

/** Every zone of every token, by account and name. Some may be in accounts that their token cannot list. */
export async function listZones(api: CloudflareApi): Promise<ListedZone[]> {
  const results = await pMap(await api.tokens(), (token) => tryRead(api, token, () => listThrough(api, token)));
  const zones = [...new Map(collect(api, results).rows.map((listed) => [listed.zone.id, listed])).values()].sort(
    ({ zone: a }, { zone: b }) => a.account.name.localeCompare(b.account.name) || a.name.localeCompare(b.name),
  );
  const accounts = zones.map(({ zone }) => zone.account);
  if (new Set(accounts.map(({ name }) => name)).size > 1) nameAccounts(api, accounts);
  return zones;
}

/** Makes a reader for many zones. It lists all of a token's zones once, which costs far fewer calls than reading each. */
export function readFromLists(api: CloudflareApi): (zone: Zone) => Promise<ZoneDetails> {
  const lists = new Map<string, Promise<Map<string, ZoneDetails>>>();
  const index = async (token: Account): Promise<Map<string, ZoneDetails>> =>
    new Map((await listThrough(api, token)).map(({ details }) => [details.id, details]));
  return async (zone) => {
    const list = lists.get(zone.account.instance) ?? index(zone.account);
    lists.set(zone.account.instance, list);
    return (await list).get(zone.id) ?? readZone(api, zone, { bulk: true });
  };
}

async function listThrough(api: CloudflareApi, token: Account): Promise<ListedZone[]> {
  return parse(z.array(ZoneDetails), await api.list(token, '/zones')).map((details) => {
    const { id, name, plan, status, type, account: owner } = details;
    const account = { instance: token.instance, id: owner?.id ?? token.id, name: owner?.name ?? token.name };
    const zone = {
      id,
      name,
      plan: plan ?? 'unknown',
      active: status === 'active',
      partial: type === 'partial',
      account,
    };
    return { zone, details };
  });
}
