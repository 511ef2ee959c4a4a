import { z } from 'zod';
import { OpsError } from '#libs/base';
import { defined } from '../../catalog/actions/definition.ts';
import { bucketsPath, createBucket } from '../../catalog/actions/r2.ts';
import type { LiveState } from '../live-state.ts';
import { defineProcedure, impossibleChange, type Resource } from '../procedure.ts';

const DAY_MS = 86_400_000;

export interface BucketScope {
  accountId: string;
  jurisdiction: string;
}

const BucketRow = z.looseObject({
  name: z.string(),
  creation_date: z.string().nullish(),
  location: z.string().nullish(),
  storage_class: z.string().default('Standard'),
});
type BucketRow = z.infer<typeof BucketRow>;

export const jurisdictionHeader = ({ jurisdiction }: BucketScope): string | undefined =>
  jurisdiction === 'default' ? undefined : jurisdiction;

export async function readBucket(live: LiveState, scope: BucketScope, name: string): Promise<BucketRow | undefined> {
  return BucketRow.optional().parse(
    await live.get(`${bucketsPath(scope.accountId)}/${name}`, jurisdictionHeader(scope)),
  );
}

function bucketResource(scope: BucketScope, row: BucketRow, name: string): Resource {
  return {
    path: `${bucketsPath(scope.accountId)}/${name}`,
    jurisdiction: jurisdictionHeader(scope),
    state: { name, storageClass: row.storage_class },
    createdAt: row.creation_date,
    writtenAt: row.creation_date,
    result: row,
  };
}

export const addBucket = defineProcedure({
  action: createBucket,
  async examine(live, args) {
    const { accountId, bucket } = args;
    const { name, locationHint, storageClass } = bucket;
    await live.account(accountId);
    const jurisdiction = jurisdictionHeader(args);
    const title = { en: `Create the R2 bucket ${name}`, ko: `R2 버킷 ${name} 생성` };

    const row = await readBucket(live, args, name);
    if (row) {
      const location = row.location?.toLowerCase();
      if ((locationHint ?? location) === location && (storageClass ?? row.storage_class) === row.storage_class) {
        const inPlace = defined({ name, location, storageClass: row.storage_class, jurisdiction, account: accountId });
        return { title, inPlace, result: row };
      }
      const facts = [location, row.storage_class].filter(Boolean).join(', ');
      throw impossibleChange(
        `The bucket ${name} exists with other settings (${facts}). Choose another name.`,
        `설정이 다른 ${name} 버킷이 이미 있습니다(${facts}). 다른 이름을 골라 주세요.`,
      );
    }
    return {
      title,
      before: null,
      after: defined({ ...bucket, jurisdiction, account: accountId }),
      warnings: [],
      write: { method: 'post', path: bucketsPath(accountId), body: bucket, jurisdiction },
      state: { name },
    };
  },
  locate: {
    fromReply: (result, args) => bucketResource(args, BucketRow.parse(result), args.bucket.name),
    async find(live, args) {
      const row = await readBucket(live, args, args.bucket.name);
      return row && bucketResource(args, row, args.bucket.name);
    },
  },
  async checkUndo(live, args, _memo, writes) {
    const removed = writes.filter(({ method }) => method === 'delete').map(({ path }) => path);
    const { name } = args.bucket;
    const domains = `${bucketsPath(args.accountId)}/${name}/domains`;
    const custom = z
      .array(z.object({ domain: z.string() }))
      .parse(await live.list(`${domains}/custom`, { jurisdiction: jurisdictionHeader(args) }));
    const managed = z
      .object({ domain: z.string(), enabled: z.literal(true) })
      .safeParse(await live.get(`${domains}/managed`, jurisdictionHeader(args))).data;
    const served = [...custom, ...(managed ? [managed] : [])].find(
      ({ domain }) => !removed.includes(`${domains}/custom/${domain}`),
    );
    if (served) {
      throw impossibleChange(
        `The bucket ${name} is left alone, because it now has the domain ${served.domain}.`,
        `${name} 버킷에 ${served.domain} 도메인이 연결되어 있어 그대로 둡니다.`,
      );
    }
    if (await holdsObjects(live, args, name)) {
      throw impossibleChange(
        `The bucket ${name} is left alone, because it holds objects.`,
        `${name} 버킷에 객체가 있어 그대로 둡니다.`,
      );
    }
    return [{ en: 'The bucket is deleted only if it is still empty.', ko: '버킷이 비어 있을 때만 삭제됩니다.' }];
  },
});

const LATEST_SAMPLE = `query ($account: string, $bucket: string, $from: Time, $to: Time) { viewer { accounts(filter: {accountTag: $account}) {
  samples: r2StorageAdaptiveGroups(limit: 1, orderBy: [datetime_DESC], filter: {bucketName: $bucket, datetime_geq: $from, datetime_leq: $to}) {
    max { objectCount } dimensions { datetime } } } } }`;

const Occupied = z.object({
  accounts: z.tuple([
    z.object({ samples: z.tuple([z.object({ max: z.object({ objectCount: z.number().min(1) }) })]) }),
  ]),
});

/**
 * Guesses from analytics whether a bucket holds objects, to avoid showing a card for a deletion that would fail.
 * Analytics lag and may be denied, but a wrong guess is safe: Cloudflare never deletes a bucket that has objects.
 */
async function holdsObjects(live: LiveState, scope: BucketScope, name: string): Promise<boolean> {
  const now = Date.now();
  const bucket = [jurisdictionHeader(scope), name].filter(Boolean).join('_');
  const window = { from: new Date(now - DAY_MS).toISOString(), to: new Date(now).toISOString() };
  const account = await live.account(scope.accountId);
  try {
    return Occupied.safeParse(await live.graphql(account, LATEST_SAMPLE, { account: account.id, bucket, ...window }))
      .success;
  } catch (error) {
    if (error instanceof OpsError) return false;
    throw error;
  }
}
