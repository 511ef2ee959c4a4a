// Reads R2 buckets and their settings.
import pMap from 'p-map';
import { z } from 'zod';
import { JURISDICTIONS, needsContract, type Account, type CloudflareApi, type Jurisdiction } from '../../../api.ts';
import { isRefusal } from '../../../errors.ts';
import { lenient, parse, Text } from '../../../kit/parse.ts';
import { fallBackOn, readOptionalPart } from '../../../kit/scan.ts';
import { listOf, onlyNamed } from '../reading.ts';

export interface Bucket {
  name: string;
  jurisdiction: string;
  created_on: string | null;
}

/** A bucket, with the account that it is in. `bulk` is set when many buckets are read together. */
export type BucketAddress = Omit<Bucket, 'created_on'> & { owner: Account; bulk: boolean };

const Listed = z.object({ name: z.string(), creation_date: Text });

/** Lists an account's buckets in every jurisdiction. Cloudflare keeps a separate list for each jurisdiction. */
export async function listBuckets(api: CloudflareApi, account: Account): Promise<Bucket[]> {
  const list = async (jurisdiction: Jurisdiction): Promise<Bucket[]> => {
    const rows = await listOf(api, account, 'r2/buckets', Listed, inJurisdiction(jurisdiction)).catch(
      (error: unknown) => {
        if (needsContract(jurisdiction) && isRefusal(error)) return [];
        throw error;
      },
    );
    return rows.map(({ name, creation_date }) => ({ name, jurisdiction, created_on: creation_date }));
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

export function onlyBuckets<Row extends { name: string }>(buckets: Row[], names: string[] | undefined): Row[] {
  return onlyNamed(buckets, names, { en: 'R2 bucket', ko: 'R2 버킷을' }, 'bucket_unknown');
}

export function bucketLabel({ name, jurisdiction }: Omit<Bucket, 'created_on'>): string {
  return jurisdiction === 'default' ? name : `${name} (${jurisdiction})`;
}

/** Makes a function that reads one of a bucket's routes. */
function reader<Value>(
  route: string,
  schema: z.ZodType<Value>,
): (api: CloudflareApi, bucket: BucketAddress) => Promise<Value> {
  return async (api, { owner, name, jurisdiction, bulk }) => {
    const path = `/accounts/${owner.id}/r2/buckets/${name}${route}`;
    return parse(schema, await api.get(owner, path, { ...inJurisdiction(jurisdiction), bulk }));
  };
}

export const readPlacement = reader('', z.object({ location: Text, storage_class: Text }));

const Domain = z.object({ domain: z.string(), enabled: z.boolean() });
const CustomDomain = Domain.extend({ status: lenient(z.object({ ownership: Text, ssl: Text })), minTLS: Text });

export const readManagedDomain = reader('/domains/managed', Domain);
export const readCustomDomains = reader(
  '/domains/custom',
  z
    .object({ domains: z.array(CustomDomain).nullish() })
    .nullable()
    .transform((reply) => reply?.domains ?? []),
);

const CorsRule = z.object({ allowed: z.object({ origins: z.array(z.string()), methods: z.array(z.string()) }) });
const readCorsRules = reader('/cors', z.object({ rules: z.array(CorsRule).nullish() }));

/** Says each CORS rule as its origins and methods. Cloudflare answers "not found" for a bucket that has no policy. */
export async function readCors(api: CloudflareApi, bucket: BucketAddress): Promise<string[]> {
  const { rules } = await fallBackOn(['cloudflare_not_found'], readCorsRules(api, bucket), () =>
    Promise.resolve({ rules: [] }),
  );
  return (rules ?? []).map(({ allowed }) => `${allowed.origins.join(' ')} (${allowed.methods.join(' ')})`);
}

const Transition = z.object({
  condition: z.union([z.object({ maxAge: z.number() }), z.object({ date: z.string() })]).optional(),
});
const LifecycleRule = z.object({
  enabled: z.boolean(),
  conditions: lenient(z.object({ prefix: Text })),
  deleteObjectsTransition: Transition.nullish(),
  storageClassTransitions: z.array(Transition).nullish(),
});
export type LifecycleRule = z.infer<typeof LifecycleRule>;

export const readLifecycle = reader(
  '/lifecycle',
  z.object({ rules: z.array(LifecycleRule).nullish() }).transform(({ rules }) => rules ?? []),
);
