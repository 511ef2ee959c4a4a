// What every zone has. `fetch/` reads these things from Cloudflare, for the recipes too.
import type { ListedResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { certificates } from './certificates.ts';
import { records } from './records.ts';
import { zones } from './zones.ts';

export const resources: ListedResource<CloudflareApi, unknown>[] = [zones, records, certificates];
