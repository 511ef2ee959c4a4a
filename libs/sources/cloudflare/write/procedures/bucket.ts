import { z } from 'zod';
import { OpsError } from '#libs/base';
import { defined } from '../../catalog/actions/definition.ts';
import { bucketsOf, createBucket } from '../../catalog/actions/r2.ts';
import type { Site } from '../live-state.ts';
import { cannot, defineProcedure, type Thing } from '../procedure.ts';

const DAY_MS = 86_400_000;

export interface Place {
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

export const headerOf = ({ jurisdiction }: Place): string | undefined =>
  jurisdiction === 'default' ? undefined : jurisdiction;

export async function readBucket(site: Site, place: Place, name: string): Promise<BucketRow | undefined> {
  return BucketRow.optional().parse(await site.get(`${bucketsOf(place.accountId)}/${name}`, headerOf(place)));
}

function bucketThing(place: Place, row: BucketRow, name: string): Thing {
  return {
    path: `${bucketsOf(place.accountId)}/${name}`,
    jurisdiction: headerOf(place),
    state: { name, storageClass: row.storage_class },
    createdAt: row.creation_date,
    writtenAt: row.creation_date,
    result: row,
  };
}

export const addBucket = defineProcedure({
  action: createBucket,
  async examine(site, args) {
    const { accountId, bucket } = args;
    const { name, locationHint, storageClass } = bucket;
    await site.account(accountId);
    const jurisdiction = headerOf(args);
    const title = { en: `Create the R2 bucket ${name}`, ko: `R2 버킷 ${name} 생성` };

    const row = await readBucket(site, args, name);
    if (row) {
      const location = row.location?.toLowerCase();
      if ((locationHint ?? location) === location && (storageClass ?? row.storage_class) === row.storage_class) {
        const inPlace = defined({ name, location, storageClass: row.storage_class, jurisdiction, account: accountId });
        return { title, inPlace, result: row };
      }
      const facts = [location, row.storage_class].filter(Boolean).join(', ');
      throw cannot(
        `The bucket ${name} exists with other settings (${facts}). Choose another name.`,
        `설정이 다른 ${name} 버킷이 이미 있습니다(${facts}). 다른 이름을 골라 주세요.`,
      );
    }
    return {
      title,
      before: null,
      after: defined({ ...bucket, jurisdiction, account: accountId }),
      warnings: [],
      write: { method: 'post', path: bucketsOf(accountId), body: bucket, jurisdiction },
      state: { name },
    };
  },
  trace: {
    inAnswer: (result, args) => bucketThing(args, BucketRow.parse(result), args.bucket.name),
    async find(site, args) {
      const row = await readBucket(site, args, args.bucket.name);
      return row && bucketThing(args, row, args.bucket.name);
    },
  },
  async checkUndo(site, args, _memo, writes) {
    const removed = writes.filter(({ method }) => method === 'delete').map(({ path }) => path);
    const { name } = args.bucket;
    const domains = `${bucketsOf(args.accountId)}/${name}/domains`;
    const custom = z
      .array(z.object({ domain: z.string() }))
      .parse(await site.list(`${domains}/custom`, { jurisdiction: headerOf(args) }));
    const managed = z
      .object({ domain: z.string(), enabled: z.literal(true) })
      .safeParse(await site.get(`${domains}/managed`, headerOf(args))).data;
    const served = [...custom, ...(managed ? [managed] : [])].find(
      ({ domain }) => !removed.includes(`${domains}/custom/${domain}`),
    );
    if (served) {
      throw cannot(
        `The bucket ${name} is left alone, because it now has the domain ${served.domain}.`,
        `${name} 버킷에 ${served.domain} 도메인이 연결되어 있어 그대로 둡니다.`,
      );
    }
    if (await holdsObjects(site, args, name)) {
      throw cannot(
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

/** Only spares the approver a card. Analytics lag and may be denied; Cloudflare itself never deletes a bucket with objects. */
async function holdsObjects(site: Site, place: Place, name: string): Promise<boolean> {
  const now = Date.now();
  const bucket = [headerOf(place), name].filter(Boolean).join('_');
  const window = { from: new Date(now - DAY_MS).toISOString(), to: new Date(now).toISOString() };
  const account = await site.account(place.accountId);
  try {
    return Occupied.safeParse(await site.graphql(account, LATEST_SAMPLE, { account: account.id, bucket, ...window }))
      .success;
  } catch (error) {
    if (error instanceof OpsError) return false;
    throw error;
  }
}
