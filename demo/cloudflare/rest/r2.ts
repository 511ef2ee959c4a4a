import { z } from 'zod';
import { logChange } from '../account/audit-log.ts';
import { detachDomain, type Bucket } from '../account/buckets.ts';
import { compare, filtered } from '../http/listing.ts';
import { cursorPage } from '../http/paging.ts';
import { accept, found, Refusal, success, type Reply } from '../http/reply.ts';
import { accountRoute, type Call, type Route } from '../http/route.ts';

export const INVALID_R2_REQUEST = 10_040;

const Jurisdiction = z.enum(['default', 'eu', 'us', 'fedramp', 'fedramp-high']).default('default');
const NewBucket = z.object({
  name: z.string(),
  locationHint: z.enum(['apac', 'eeur', 'enam', 'weur', 'wnam', 'oc']).optional(),
  storageClass: z.enum(['Standard', 'InfrequentAccess']).default('Standard'),
});

const USUAL_LOCATIONS: Record<string, string> = { default: 'APAC', eu: 'WEUR' };

function jurisdictionOf({ account, headers }: Call): string {
  const jurisdiction = accept(Jurisdiction, headers['cf-r2-jurisdiction'], INVALID_R2_REQUEST);
  if (jurisdiction.startsWith('fedramp') && !account.fedramp) throw new Refusal(403, 10_003, 'Access Denied');
  return jurisdiction;
}

/** A call sees the buckets of one jurisdiction. */
function bucketsOf(call: Call): Bucket[] {
  const wanted = jurisdictionOf(call);
  return call.account.buckets.filter(({ jurisdiction }) => jurisdiction === wanted);
}

export function bucketOf(call: Call): Bucket {
  const bucket = bucketsOf(call).find(({ name }) => name === call.params.bucket);
  return found(bucket, 10_006, 'The specified bucket does not exist.');
}

function showBucket({ name, createdOn, location, storageClass, jurisdiction }: Bucket): object {
  return { name, creation_date: createdOn, location, storage_class: storageClass, jurisdiction };
}

function list(call: Call): Reply {
  const { query } = call;
  const buckets = filtered(bucketsOf(call), query, {
    name_contains: ({ name }, part) => name.includes(part),
    start_after: ({ name }, earlier) => name > earlier,
  }).sort((left, right) => compare(left.name, right.name) * (query.direction === 'desc' ? -1 : 1));
  const { shown, cursor } = cursorPage(buckets, query, { min: 1, max: 1000, usual: 20 }, ({ name }) => name);
  // A listing shows less of a bucket than reading it does.
  const rows = shown.map(({ name, createdOn }) => ({ name, creation_date: createdOn }));
  return success({ buckets: rows }, cursor === undefined ? undefined : { cursor, per_page: shown.length });
}

function create(call: Call): Reply {
  const { name, locationHint, storageClass } = accept(NewBucket, call.body, INVALID_R2_REQUEST);
  if (!/^[a-z\d][a-z\d-]{1,61}[a-z\d]$/.test(name))
    throw new Refusal(400, 10_005, 'The specified bucket name is not valid.');
  if (bucketsOf(call).some((bucket) => bucket.name === name)) {
    throw new Refusal(409, 10_004, 'The bucket you tried to create already exists, and you own it.');
  }
  const jurisdiction = jurisdictionOf(call);
  const bucket: Bucket = {
    id: call.account.nextId(),
    name,
    jurisdiction,
    location: locationHint?.toUpperCase() ?? USUAL_LOCATIONS[jurisdiction] ?? 'ENAM',
    storageClass,
    createdOn: new Date(call.now).toISOString(),
    bytes: 0,
    domains: [],
  };
  call.account.buckets.push(bucket);
  logChange(call, { product: 'r2', resourceType: 'bucket', resourceId: name, after: showBucket(bucket) });
  return success(showBucket(bucket));
}

function remove(call: Call): Reply {
  const bucket = bucketOf(call);
  if (bucket.bytes > 0) throw new Refusal(409, 10_008, 'The bucket you tried to delete is not empty.');
  for (const domain of bucket.domains) detachDomain(call.account, bucket, domain);
  call.account.buckets.splice(call.account.buckets.indexOf(bucket), 1);
  logChange(call, { product: 'r2', resourceType: 'bucket', resourceId: bucket.name, before: showBucket(bucket) });
  return success({});
}

export const r2Routes: Route[] = [
  accountRoute('GET', '/r2/buckets', 'r2:read', list),
  accountRoute('POST', '/r2/buckets', 'r2:write', create),
  accountRoute('GET', '/r2/buckets/:bucket', 'r2:read', (call) => success(showBucket(bucketOf(call)))),
  accountRoute('DELETE', '/r2/buckets/:bucket', 'r2:write', remove),
  accountRoute('GET', '/r2/buckets/:bucket/domains/managed', 'r2:read', (call) => {
    const { id } = bucketOf(call);
    return success({ bucketId: id, domain: `pub-${id}.r2.dev`, enabled: false });
  }),
];
