// Reads a zone's settings.
import { z } from 'zod';
import type { CloudflareApi, Zone } from '../../../api.ts';
import { parse } from '../../../kit/parse.ts';
import { fallBackOn } from '../../../kit/scan.ts';

const Setting = z.object({ id: z.string(), value: z.unknown().default(null) });
export type Setting = z.infer<typeof Setting>;

/** The errors that may mean the list of all settings is withdrawn. Cloudflare has not said which error it will give. */
const WITHDRAWN = ['cloudflare_not_found', 'cloudflare_retired', 'cloudflare_rejected'];

export async function readSetting(api: CloudflareApi, zone: Zone, id: string, options: object): Promise<Setting> {
  return parse(Setting, await api.get(zone.account, `/zones/${zone.id}/settings/${id}`, options));
}

/** Reads all settings in one call. That route is deprecated, so this returns undefined once it is gone. */
export function readAllSettings(api: CloudflareApi, zone: Zone, options: object): Promise<Setting[] | undefined> {
  const all = api.get(zone.account, `/zones/${zone.id}/settings`, options);
  return unlessWithdrawn(all.then((rows) => parse(z.array(Setting), rows)));
}

export function unlessWithdrawn<Value>(allSettings: Promise<Value>): Promise<Value | undefined> {
  return fallBackOn<Value | undefined>(WITHDRAWN, allSettings, async () => undefined);
}
