// Reads the current sizes of R2 buckets, which only analytics have.
import { z } from 'zod';
import { OpsError, resolveWindow, type Window } from '#libs/base';
import { MAX_ROWS } from '../../../analytics/query.ts';
import { timeFilter } from '../../../analytics/window.ts';
import { JURISDICTIONS, type Account, type CloudflareApi } from '../../../api.ts';
import { parse, Text } from '../../../kit/parse.ts';
import { sumBy } from '../../../kit/scan.ts';
import type { Bucket } from './read.ts';

/** All null if the bucket was not measured in the last 24 hours, as happens with new and empty buckets. */
export interface Size {
  size_bytes: number | null;
  objects: number | null;
  measured_at: string | null;
}

const STORAGE = `query ($account: string!, $filter: AccountR2StorageAdaptiveGroupsFilter_InputObject!) {
  viewer { accounts(filter: { accountTag: $account }) {
    rows: r2StorageAdaptiveGroups(filter: $filter, limit: ${MAX_ROWS}, orderBy: [datetime_DESC]) {
      max { payloadSize metadataSize objectCount } dimensions { bucketName storageClass datetime }
    }
  } }
}`;
const Sample = z.object({
  max: z.object({ payloadSize: z.number(), metadataSize: z.number(), objectCount: z.number() }),
  dimensions: z.object({ bucketName: z.string(), storageClass: Text, datetime: z.string() }),
});
type Sample = z.infer<typeof Sample>;

/** A bucket with no size on record may be empty or new, so a condition on its size cannot be decided. */
export function unreported(): never {
  throw new OpsError(
    {
      en: 'No size was reported in the last 24 hours, as happens with new and empty buckets.',
      ko: '최근 24시간 동안 용량이 집계되지 않았습니다. 새 버킷이나 빈 버킷일 수 있습니다.',
    },
    { code: 'size_unreported' },
  );
}

/** Reads the sizes of all of an account's buckets, or of those with one name, in a single call. */
export async function readSizes(
  api: CloudflareApi,
  account: Account,
  name?: string,
): Promise<(bucket: Bucket) => Size> {
  const samples = await queryAccount(api, account, STORAGE, Sample, resolveWindow({}, api.run), name);
  const byBucket = Map.groupBy(samples, ({ dimensions }) => dimensions.bucketName);
  return (bucket) => {
    const own = byBucket.get(analyticsName(bucket));
    if (!own && samples.length >= MAX_ROWS) {
      api.run.incomplete({
        en: 'Cloudflare cut the list of sizes, so the total may be too low. Ask about a bucket by name for its size.',
        ko: 'Cloudflare가 용량 목록을 잘라 합계가 실제보다 적을 수 있습니다. 버킷 이름을 지정하면 그 용량을 조회할 수 있습니다.',
      });
    }
    return latestSize(own ?? []);
  };
}

/** Reads one of R2's datasets for an account, or for its buckets of one name. */
export async function queryAccount<Row>(
  api: CloudflareApi,
  account: Account,
  query: string,
  row: z.ZodType<Row>,
  window: Window,
  name: string | undefined,
): Promise<Row[]> {
  const spellings = name && JURISDICTIONS.map((jurisdiction) => analyticsName({ name, jurisdiction }));
  const filter = { ...timeFilter(window), ...(spellings && { bucketName_in: spellings }) };
  const viewer = await api.graphql(account, query, { account: account.id, filter });
  const [own] = parse(z.object({ accounts: z.array(z.object({ rows: z.array(row) })) }), viewer).accounts;
  if (own !== undefined) return own.rows;
  throw new OpsError(
    {
      en: 'Cloudflare returned no analytics for the account. Check that the token has Account Analytics Read for it.',
      ko: 'Cloudflare가 이 계정의 분석 데이터를 돌려주지 않았습니다. 토큰에 Account Analytics Read 권한이 있는지 확인해 주세요.',
    },
    { code: 'cloudflare_denied' },
  );
}

/** Returns a bucket's name in analytics, which prefix the name with any jurisdiction other than the default. */
function analyticsName({ name, jurisdiction }: Omit<Bucket, 'created_on'>): string {
  return jurisdiction === 'default' ? name : `${jurisdiction}_${name}`;
}

/**
 * Computes a bucket's size from its samples, which come newest first. Each storage class is measured separately, so
 * this adds up the newest sample of each class.
 */
function latestSize(samples: Sample[]): Size {
  if (samples[0] === undefined) return { size_bytes: null, objects: null, measured_at: null };
  const newest = [...Map.groupBy(samples, ({ dimensions }) => dimensions.storageClass).values()].flatMap((all) =>
    all.slice(0, 1),
  );
  return {
    size_bytes: sumBy(newest, ({ max }) => max.payloadSize + max.metadataSize),
    objects: sumBy(newest, ({ max }) => max.objectCount),
    measured_at: samples[0].dimensions.datetime,
  };
}
