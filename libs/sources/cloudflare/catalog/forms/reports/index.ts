import type { ReadableReport } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';

export const reports: ReadableReport<CloudflareApi>[] = [];
