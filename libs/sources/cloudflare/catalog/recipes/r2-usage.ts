import { z } from 'zod';
import { counted, resolveWindow, windowParams } from '#libs/base';
import { formatBytes, formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { markUnsettled } from '../caveats.ts';
import { is } from '../forms/datasets/declaration.ts';
import { MAX_ROWS } from '../analytics/query.ts';
import { presetForm } from './preset.ts';
import { bucketLabel, listBuckets } from '../forms/products/buckets/read.ts';
import { queryAccount, readSizes } from '../forms/products/buckets/sizes.ts';
import { scanAccounts, sumBy } from '../kit/scan.ts';
import { accountColumn, LABEL, listed, toTables } from '../kit/wording.ts';
import { bucketParam, NO_BUCKETS, onlyBucket } from './r2-buckets.ts';

const OPERATIONS = `query ($account: string!, $filter: AccountR2OperationsAdaptiveGroupsFilter_InputObject!) {
  viewer { accounts(filter: { accountTag: $account }) {
    rows: r2OperationsAdaptiveGroups(filter: $filter, limit: ${MAX_ROWS}, orderBy: [sum_requests_DESC]) {
      sum { requests } dimensions { bucketName actionType actionStatus }
    }
  } }
}`;
const Operation = z.object({
  sum: z.object({ requests: z.number() }),
  dimensions: z.object({ bucketName: z.string(), actionType: z.string(), actionStatus: z.string() }),
});

export const r2Storage = defineRecipe({
  name: 'r2.storage',
  topics: ['r2'],
  summary: { en: 'Current size of every R2 bucket, or of one', ko: 'R2 저장 용량(전체 또는 버킷 하나)' },
  example: { en: 'R2 storage usage', ko: 'R2 저장 용량' },
  returns:
    '{total_bytes,total_objects,buckets:[{account,name,jurisdiction,size_bytes,objects,measured_at (all null if unmeasured)}]}',
  params: z.strictObject(bucketParam),
  form: ({ name }) => ({
    of: 'storage',
    ...(name === undefined ? { by: ['bucket'] } : { where: [is('bucket', name)] }),
  }),
  async run(api: CloudflareApi, { name }) {
    const every = await scanAccounts(api, async (account) => {
      const [buckets, sizeOf] = await Promise.all([listBuckets(api, account), readSizes(api, account, name)]);
      return buckets.map((bucket) => ({ name: bucket.name, jurisdiction: bucket.jurisdiction, ...sizeOf(bucket) }));
    });
    const buckets = onlyBucket(every, name).sort((a, b) => (b.size_bytes ?? -1) - (a.size_bytes ?? -1));
    const unmeasured = buckets.filter(({ size_bytes }) => size_bytes === null);
    if (unmeasured.length > 0) {
      const names = listed(unmeasured.map(bucketLabel));
      api.run.notice({
        en: `No size was reported in the last 24 hours, as happens with new and empty buckets: ${names.en}.`,
        ko: `최근 24시간 동안 용량이 집계되지 않은 버킷(새 버킷이나 빈 버킷일 수 있습니다): ${names.ko}`,
      });
    }
    return {
      total_bytes: sumBy(buckets, ({ size_bytes }) => size_bytes ?? 0),
      total_objects: sumBy(buckets, ({ objects }) => objects ?? 0),
      buckets,
    };
  },
  present({ total_bytes, total_objects, buckets }, { language }, { name }) {
    if (buckets.length === 0) return { headline: NO_BUCKETS[language] };
    const measured = buckets.filter(({ size_bytes }) => size_bytes !== null).length;
    if (measured === 0) {
      return {
        headline: {
          en: `Cloudflare has no recent size for ${name ?? 'any bucket'}.`,
          ko: `${name ?? 'R2'} 버킷의 최근 용량 집계가 없습니다.`,
        }[language],
      };
    }
    return {
      headline: {
        en: `${formatBytes(total_bytes)} is stored in ${name ?? counted(measured, 'R2 bucket')} (${counted(total_objects, 'object')}).`,
        ko: `${name ? `${name} 버킷` : `R2 버킷 ${formatCount(measured)}개`}의 저장 용량은 ${formatBytes(total_bytes)}입니다(객체 ${formatCount(total_objects)}개).`,
      }[language],
      tables: toTables(
        buckets,
        [
          [LABEL.bucket, bucketLabel],
          [{ en: 'Size with metadata', ko: '용량(메타데이터 포함)' }, (row) => row.size_bytes, 'bytes'],
          [{ en: 'Objects', ko: '객체 수' }, (row) => row.objects, 'count'],
          [{ en: 'Measured', ko: '집계 시각' }, (row) => row.measured_at, 'time'],
          ...accountColumn(buckets),
        ],
        language,
      ),
    };
  },
});

export const r2Operations = defineRecipe({
  name: 'r2.operations',
  topics: ['r2'],
  summary: { en: 'R2 operations by bucket and action', ko: 'R2 버킷별, 동작별 작업 수' },
  example: { en: 'R2 operations in the last 24 hours', ko: '최근 24시간 R2 작업 수' },
  returns: "{total_requests,operations:[{account,bucket,action:'GetObject',requests,failed_requests}]}",
  params: z.strictObject({ ...bucketParam, ...windowParams }),
  form: ({ name, ...params }) =>
    presetForm(
      {
        of: 'bucketOperations',
        ...(name !== undefined && { where: [is('bucket', name)] }),
        by: ['bucket', 'operation'],
      },
      params,
    ),
  async run(api: CloudflareApi, { name, ...params }) {
    const window = resolveWindow(params, api.run);
    const operations = await scanAccounts(api, async (account) => {
      const rows = await queryAccount(api, account, OPERATIONS, Operation, window, name);
      if (rows.length >= MAX_ROWS) {
        api.run.incomplete({
          en: 'Cloudflare cut the list of operations, so the total is too low. Ask about one bucket.',
          ko: 'Cloudflare가 작업 목록을 잘라 합계가 실제보다 적습니다. 버킷 하나를 지정해 주세요.',
        });
      }
      const requests = (some: typeof rows): number => sumBy(some, ({ sum }) => sum.requests);
      return [...Map.groupBy(rows, ({ dimensions }) => dimensions.bucketName)].flatMap(([bucket, own]) =>
        [...Map.groupBy(own, ({ dimensions }) => dimensions.actionType)].map(([action, alike]) => ({
          bucket,
          action,
          requests: requests(alike),
          failed_requests: requests(alike.filter(({ dimensions }) => dimensions.actionStatus !== 'success')),
        })),
      );
    });
    // An idle bucket and a mistyped name look alike in analytics, so check that the bucket exists.
    if (name !== undefined && operations.length === 0)
      onlyBucket(await scanAccounts(api, (account) => listBuckets(api, account)), name);
    markUnsettled(api.run, window);
    operations.sort((a, b) => b.requests - a.requests);
    return { window, total_requests: sumBy(operations, ({ requests }) => requests), operations };
  },
  present({ total_requests, operations }, { language }, { name }) {
    const none = total_requests === 0;
    return {
      headline: {
        en: `${name ?? 'R2'} had ${none ? 'no operations in this window' : counted(total_requests, 'operation')}.`,
        ko: `${name ? `${name} 버킷의` : 'R2'} 작업은 ${none ? '이 구간에 없습니다' : `${formatCount(total_requests)}건입니다`}.`,
      }[language],
      tables: toTables(
        operations,
        [
          [LABEL.bucket, ({ bucket }) => bucket],
          [LABEL.action, ({ action }) => action],
          [LABEL.requests, ({ requests }) => requests, 'count'],
          [{ en: 'Failed', ko: '실패' }, (row) => row.failed_requests, 'count'],
          ...accountColumn(operations),
        ],
        language,
      ),
    };
  },
});
