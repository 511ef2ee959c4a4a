import pMap from 'p-map';
import { rowsOf } from '#libs/messages';
import { z } from 'zod';
import { counted } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { has, is } from '../forms/datasets/declaration.ts';
import { bucketLabel, listBuckets, onlyBuckets, readCustomDomains } from '../forms/products/buckets/read.ts';
import { readEachAccount, warnIfMany } from '../forms/products/reading.ts';
import { collect, CONCURRENCY, scanAccounts, tryRead } from '../kit/scan.ts';
import { accountColumn, LABEL, toTables, yesNo } from '../kit/wording.ts';

export const bucketParam = { name: z.string().trim().toLowerCase().min(1).max(64).optional() };

/** Returns the named bucket's rows, or all rows if no name is given. */
export function onlyBucket<Row extends { name: string }>(buckets: Row[], name: string | undefined): Row[] {
  return onlyBuckets(buckets, name === undefined ? undefined : [name]);
}

export const NO_BUCKETS = { en: 'There are no R2 buckets.', ko: 'R2 버킷이 없습니다.' };

export const r2Buckets = defineRecipe({
  name: 'r2.buckets',
  topics: ['r2'],
  summary: { en: 'R2 buckets of every jurisdiction', ko: 'R2 버킷 목록' },
  example: { en: 'list R2 buckets', ko: 'R2 버킷 목록' },
  returns: '{total,buckets:[{account,name,jurisdiction,created_on}]}',
  params: z.strictObject({}),
  form: () => ({ of: 'buckets' }),
  async run(api: CloudflareApi) {
    const buckets = await scanAccounts(api, (account) => listBuckets(api, account));
    return { total: buckets.length, buckets };
  },
  rows: ({ buckets }) => rowsOf(buckets.map(({ name }) => ({ name }))),
  present({ total, buckets }, { language }) {
    const headline = { en: `${counted(total, 'R2 bucket')}.`, ko: `R2 버킷은 모두 ${formatCount(total)}개입니다.` };
    return {
      headline: (total === 0 ? NO_BUCKETS : headline)[language],
      tables: toTables(
        buckets,
        [
          [LABEL.bucket, bucketLabel],
          [{ en: 'Created', ko: '생성' }, (row) => row.created_on, 'time'],
          ...accountColumn(buckets),
        ],
        language,
      ),
    };
  },
});

export const r2Domains = defineRecipe({
  name: 'r2.domains',
  topics: ['r2'],
  summary: { en: 'Custom domains of R2 buckets', ko: 'R2 버킷의 커스텀 도메인' },
  example: { en: 'R2 custom domains', ko: 'R2 커스텀 도메인' },
  returns: '{buckets_read,total,domains:[{account,bucket,domain,enabled,ownership,ssl,min_tls}]}',
  params: z.strictObject(bucketParam),
  form: ({ name }) => ({ of: 'buckets', show: ['domain'], where: [name ? is('name', name) : has('domain')] }),
  async run(api: CloudflareApi, { name }) {
    const buckets = onlyBucket(await readEachAccount(api, (account) => listBuckets(api, account)), name);
    await warnIfMany(api, buckets);
    const results = await pMap(
      buckets,
      (bucket) =>
        tryRead(api, bucket, async () => {
          const domains = await readCustomDomains(api, { ...bucket, bulk: name === undefined });
          return domains.map(({ domain, enabled, status, minTLS }) => ({
            account: bucket.account,
            bucket: bucket.name,
            domain,
            enabled,
            ownership: status?.ownership ?? null,
            ssl: status?.ssl ?? null,
            min_tls: minTLS,
          }));
        }),
      { concurrency: CONCURRENCY },
    );
    const { covered, rows } = collect(api, results);
    return { buckets_read: covered.length, total: rows.length, domains: rows };
  },
  present({ buckets_read, total, domains }, { language }, { name }) {
    const amount = total === 0 ? 'No custom domains' : counted(total, 'custom domain');
    return {
      headline: {
        en: `${amount} on ${name ?? counted(buckets_read, 'R2 bucket')}.`,
        ko: `${name ? `${name} 버킷` : `R2 버킷 ${formatCount(buckets_read)}개`}에 연결된 커스텀 도메인은 ${total === 0 ? '없습니다' : `${formatCount(total)}개입니다`}.`,
      }[language],
      tables: toTables(
        domains,
        [
          [LABEL.bucket, ({ bucket }) => bucket],
          [{ en: 'Domain', ko: '도메인' }, ({ domain }) => domain],
          [{ en: 'Public', ko: '공개' }, ({ enabled }) => yesNo(enabled, language)],
          [{ en: 'Ownership', ko: '소유 확인' }, ({ ownership }) => ownership],
          [{ en: 'Certificate', ko: '인증서' }, ({ ssl }) => ssl],
          ...accountColumn(domains),
        ],
        language,
      ),
    };
  },
});
