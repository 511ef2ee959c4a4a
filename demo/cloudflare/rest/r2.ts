import { z } from 'zod';
import { detachDomain, type Bucket } from '../account/buckets.ts';
import { compare, cursorPage, filtered } from '../http/listing.ts';
import { parseInput, found, ApiError, success, type Reply } from '../http/reply.ts';
import { accountRoute, type ApiCall, type Route } from '../http/route.ts';
import { logChange } from './audit.ts';

export const INVALID_R2_REQUEST = 10_040;

const Jurisdiction = z.enum(['default', 'eu', 'us', 'fedramp', 'fedramp-high']).default('default');
const NewBucket = z.object({
  name: z.string(),
  locationHint: z.enum(['apac', 'eeur', 'enam', 'weur', 'wnam', 'oc']).optional(),
  storageClass: z.enum(['Standard', 'InfrequentAccess']).default('Standard'),
});

const CORS_ORIGINS = new Map([
  ['media-assets', ['https://www.example.com']],
  ['web-fonts', ['*']],
]);
const USUAL_LOCATIONS: Record<string, string> = { default: 'APAC', eu: 'WEUR' };

function requestedJurisdiction({ account, headers }: ApiCall): string {
  const jurisdiction = parseInput(Jurisdiction, headers['cf-r2-jurisdiction'], INVALID_R2_REQUEST);
  if (jurisdiction.startsWith('fedramp') && !account.fedramp) throw new ApiError(403, 10_003, 'Access Denied');
  return jurisdiction;
}

/** Returns the buckets of the jurisdiction that the call asks for. A call cannot see any other bucket. */
function visibleBuckets(call: ApiCall): Bucket[] {
  const wanted = requestedJurisdiction(call);
  return call.account.buckets.filter(({ jurisdiction }) => jurisdiction === wanted);
}

export function findBucket(call: ApiCall): Bucket {
  const bucket = visibleBuckets(call).find(({ name }) => name === call.params.bucket);
  return found(bucket, 10_006, 'The specified bucket does not exist.');
}

function showBucket({ name, createdOn, location, storageClass, jurisdiction }: Bucket): object {
  return { name, creation_date: createdOn, location, storage_class: storageClass, jurisdiction };
}

function list(call: ApiCall): Reply {
  const { query } = call;
  const buckets = filtered(visibleBuckets(call), query, {
    name_contains: ({ name }, part) => name.includes(part),
    start_after: ({ name }, earlier) => name > earlier,
  }).sort((left, right) => compare(left.name, right.name) * (query.direction === 'desc' ? -1 : 1));
  const { shown, cursor } = cursorPage(buckets, query, { min: 1, max: 1000, usual: 20 }, ({ name }) => name);
  // A list of buckets has fewer fields for each bucket than a GET of a single bucket has.
  const rows = shown.map(({ name, createdOn }) => ({ name, creation_date: createdOn }));
  return success({ buckets: rows }, cursor === undefined ? undefined : { cursor, per_page: shown.length });
}

function create(call: ApiCall): Reply {
  const { name, locationHint, storageClass } = parseInput(NewBucket, call.body, INVALID_R2_REQUEST);
  if (!/^[a-z\d][a-z\d-]{1,61}[a-z\d]$/.test(name))
    throw new ApiError(400, 10_005, 'The specified bucket name is not valid.');
  if (visibleBuckets(call).some((bucket) => bucket.name === name)) {
    throw new ApiError(409, 10_004, 'The bucket you tried to create already exists, and you own it.');
  }
  const jurisdiction = requestedJurisdiction(call);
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

function remove(call: ApiCall): Reply {
  const bucket = findBucket(call);
  if (bucket.bytes > 0) throw new ApiError(409, 10_008, 'The bucket you tried to delete is not empty.');
  for (const domain of bucket.domains) detachDomain(call.account, bucket, domain);
  call.account.buckets.splice(call.account.buckets.indexOf(bucket), 1);
  logChange(call, { product: 'r2', resourceType: 'bucket', resourceId: bucket.name, before: showBucket(bucket) });
  return success({});
}

function cors(call: ApiCall): Reply {
  const origins = found(CORS_ORIGINS.get(findBucket(call).name), 10_059, 'The CORS configuration does not exist.');
  return success({ rules: [{ allowed: { origins, methods: ['GET', 'HEAD'] }, maxAgeSeconds: 3600 }] });
}

/** Every bucket starts with a rule that clears away unfinished uploads. */
function lifecycle(call: ApiCall): Reply {
  const after = (days: number): object => ({ condition: { type: 'Age', maxAge: days * 86_400 } });
  const usual = {
    id: 'Default Multipart Abort Rule',
    enabled: true,
    conditions: {},
    abortMultipartUploadsTransition: after(7),
  };
  const expiry = { id: 'expire', enabled: true, conditions: { prefix: 'debug/' }, deleteObjectsTransition: after(30) };
  return success({ rules: findBucket(call).name === 'app-logs' ? [usual, expiry] : [usual] });
}

export const r2Routes: Route[] = [
  accountRoute('GET', '/r2/buckets', 'r2:read', list),
  accountRoute('POST', '/r2/buckets', 'r2:write', create),
  accountRoute('GET', '/r2/buckets/:bucket', 'r2:read', (call) => success(showBucket(findBucket(call)))),
  accountRoute('DELETE', '/r2/buckets/:bucket', 'r2:write', remove),
  accountRoute('GET', '/r2/buckets/:bucket/domains/managed', 'r2:read', (call) => {
    const { id, name } = findBucket(call);
    return success({ bucketId: id, domain: `pub-${id}.r2.dev`, enabled: name === 'web-fonts' });
  }),
  accountRoute('GET', '/r2/buckets/:bucket/cors', 'r2:read', cors),
  accountRoute('GET', '/r2/buckets/:bucket/lifecycle', 'r2:read', lifecycle),
];
