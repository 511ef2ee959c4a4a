import type { ListedResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';

export const resources: ListedResource<CloudflareApi, unknown>[] = [];
