import type { ReadableReport } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { firstLook } from './first-look/index.ts';
import { monthly } from './monthly/index.ts';
import { review } from './review/index.ts';
import { timeline } from './timeline/index.ts';

export const reports: ReadableReport<CloudflareApi>[] = [firstLook, timeline, review, monthly];
