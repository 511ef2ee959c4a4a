import { distance } from 'fastest-levenshtein';
import pMap from 'p-map';
import { z } from 'zod';
import { counted, OpsError } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import { JURISDICTIONS, needsContract, type Account, type CloudflareApi, type Jurisdiction } from '../api.ts';
import { isRefusal } from '../errors.ts';
import { lenient, parse, Text } from '../kit/parse.ts';
import { collect, CONCURRENCY, readOptionalPart, scanAccounts, tryRead } from '../kit/scan.ts';
import { accountColumn, LABEL, toTables, yesNo } from '../kit/wording.ts';

const NEAREST_NAMES = 3;

export const bucketParam = { name: z.string().trim().toLowerCase().min(1).max(64).optional() };

const Buckets = z.array(z.object({ name: z.string(), creation_date: Text }));
const CustomDomains = z.array(
  z.object({
    domain: z.string(),
    enabled: z.boolean(),
    status: lenient(z.object({ ownership: Text, ssl: Text })),
    minTLS: Text,
  }),
);

export interface Bucket {
  name: string;
  jurisdiction: string;
  created_on: string | null;
}

/** Lists an account's buckets in every jurisdiction. Cloudflare keeps a separate list for each jurisdiction. */
export async function listBuckets(api: CloudflareApi, account: Account): Promise<Bucket[]> {
  const list = async (jurisdiction: Jurisdiction): Promise<Bucket[]> => {
    const rows = await api
      .list(account, `/accounts/${account.id}/r2/buckets`, inJurisdiction(jurisdiction))
      .catch((error: unknown) => {
        if (needsContract(jurisdiction) && isRefusal(error)) return [];
        throw error;
      });
    return parse(Buckets, rows).map(({ name, creation_date }) => ({ name, jurisdiction, created_on: creation_date }));
  };
  const lists = await pMap(JURISDICTIONS, (jurisdiction) => {
    if (jurisdiction === 'default') return list(jurisdiction);
    const place = jurisdiction.toUpperCase();
    return readOptionalPart(api, { en: `${place} buckets`, ko: `${place} 버킷` }, () => list(jurisdiction));
  });
  // If a proxy drops the jurisdiction header, every call returns the default list. Drop the repeats.
  const buckets = lists.flatMap((own) => own ?? []);
  const alike = Map.groupBy(buckets, ({ name, created_on }) => `${name} ${created_on}`);
  return [...alike.values()].flatMap((same) => same.slice(0, 1)).sort((a, b) => a.name.localeCompare(b.name));
}

function inJurisdiction(jurisdiction: string): { jurisdiction?: string } {
  return jurisdiction === 'default' ? {} : { jurisdiction };
}

/**
 * Returns the named bucket's rows, or all rows if no name is given. An unknown name leads to a question for the asker,
 * never to an empty answer.
 */
export function onlyBucket<Row extends { name: string }>(buckets: Row[], name: string | undefined): Row[] {
  if (name === undefined) return buckets;
  const named = buckets.filter((bucket) => bucket.name === name);
  if (named.length > 0) return named;
  const nearest = buckets
    .map((bucket) => bucket.name)
    .sort((a, b) => distance(a, name) - distance(b, name))
    .slice(0, NEAREST_NAMES)
    .join(', ');
  throw new OpsError(
    {
      en: `No R2 bucket named ${name} was found.${nearest && ` The nearest names are ${nearest}.`}`,
      ko: `이름이 ${name}인 R2 버킷을 찾지 못했습니다.${nearest && ` 비슷한 이름: ${nearest}`}`,
    },
    { code: 'bucket_unknown', failure: 'clarify' },
  );
}

export function bucketLabel({ name, jurisdiction }: Omit<Bucket, 'created_on'>): string {
  return jurisdiction === 'default' ? name : `${name} (${jurisdiction})`;
}

export const NO_BUCKETS = { en: 'There are no R2 buckets.', ko: 'R2 버킷이 없습니다.' };

export const r2Buckets = defineRecipe({
  name: 'r2.buckets',
  topics: ['r2'],
  summary: { en: 'R2 buckets of every jurisdiction', ko: 'R2 버킷 목록' },
  example: { en: 'list R2 buckets', ko: 'R2 버킷 목록' },
  returns: '{total,buckets:[{account,name,jurisdiction,created_on}]}',
  params: z.strictObject({}),
  async run(api: CloudflareApi) {
    const buckets = await scanAccounts(api, (account) => listBuckets(api, account));
    return { total: buckets.length, buckets };
  },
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
  async run(api: CloudflareApi, { name }) {
    const every = await scanAccounts(api, async (owner) =>
      (await listBuckets(api, owner)).map((bucket) => ({ ...bucket, owner })),
    );
    const buckets = onlyBucket(every, name);
    await pMap(
      Map.groupBy(buckets, ({ owner }) => owner),
      ([owner, own]) => api.warnIfSlow(owner, { rest: own.length }),
    );
    const results = await pMap(
      buckets,
      (bucket) =>
        tryRead(api, bucket, async () => {
          const path = `/accounts/${bucket.owner.id}/r2/buckets/${bucket.name}/domains/custom`;
          const reply = await api.list(bucket.owner, path, {
            ...inJurisdiction(bucket.jurisdiction),
            bulk: name === undefined,
          });
          return parse(CustomDomains, reply).map(({ domain, enabled, status, minTLS }) => ({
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
