import type { ReadableReport } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { monthly } from './monthly/index.ts';
import { review } from './review/index.ts';

export const reports: ReadableReport<CloudflareApi>[] = [review, monthly];
