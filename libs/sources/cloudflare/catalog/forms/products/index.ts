import type { ListedResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';

export const products: ListedResource<CloudflareApi, unknown>[] = [];
