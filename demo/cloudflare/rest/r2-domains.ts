import { z } from 'zod';
import { detachDomain, type CustomDomain } from '../account/buckets.ts';
import { ADDRESS_TYPES, bucketLine, createRecord, hostName, isWithin } from '../account/records.ts';
import { parseInput, found, ApiError, success, type Reply } from '../http/reply.ts';
import { accountRoute, type ApiCall, type Route } from '../http/route.ts';
import { timestamp } from '../../synthetic/time.ts';
import { logChange } from './audit.ts';
import { findBucket, INVALID_R2_REQUEST } from './r2.ts';

const DOMAINS = '/r2/buckets/:bucket/domains/custom';

const Options = z.object({
  enabled: z.boolean().optional(),
  minTLS: z.enum(['1.0', '1.1', '1.2', '1.3']).optional(),
  ciphers: z.array(z.string()).optional(),
});
const NewDomain = Options.extend({ domain: z.string(), zoneId: z.string(), enabled: z.boolean() });

function findDomain(call: ApiCall): CustomDomain {
  const match = findBucket(call).domains.find(({ domain }) => domain === call.params.domain);
  return found(match, 10_053, 'The specified custom domain does not exist.');
}

function log(call: ApiCall, resourceId: string, states: { before?: CustomDomain; after?: CustomDomain }): void {
  logChange(call, { product: 'r2', resourceType: 'custom_domain', resourceId, ...states });
}

function showOptions({ domain, enabled, minTLS, ciphers }: CustomDomain): Reply {
  return success({ domain, enabled, minTLS, ciphers });
}

function attach(call: ApiCall): Reply {
  const { account } = call;
  const bucket = findBucket(call);
  const body = parseInput(NewDomain, call.body, INVALID_R2_REQUEST);
  const domain = hostName(body.domain);
  const zone = account.zones.find(({ id }) => id === body.zoneId);
  if (!zone || !domain || domain.startsWith('*') || !isWithin(domain, zone.name)) {
    throw new ApiError(400, 10_051, 'The domain is not a host name in the specified zone.');
  }
  if (account.buckets.some(({ domains }) => domains.some((other) => other.domain === domain))) {
    throw new ApiError(409, 10_052, 'The domain is already connected to a bucket.');
  }
  if (zone.records.some(({ name, type }) => name === domain && ADDRESS_TYPES.has(type))) {
    throw new ApiError(409, 10_056, 'A DNS record for this domain already exists in the zone.');
  }

  const status = { ownership: 'pending', ssl: 'initializing' };
  const after = { ...body, domain, minTLS: body.minTLS ?? '1.0', zoneName: zone.name, status };
  bucket.domains.push(after);
  zone.records.push(createRecord(account.nextId(), timestamp(call.now), bucketLine(domain, bucket.name)));
  log(call, domain, { after });
  return showOptions(after);
}

function change(call: ApiCall): Reply {
  const domain = findDomain(call);
  const before = { ...domain };
  Object.assign(domain, parseInput(Options, call.body, INVALID_R2_REQUEST));
  log(call, domain.domain, { before, after: domain });
  return showOptions(domain);
}

function remove(call: ApiCall): Reply {
  const before = findDomain(call);
  detachDomain(call.account, findBucket(call), before);
  log(call, before.domain, { before });
  return success({ domain: before.domain });
}

export const r2DomainRoutes: Route[] = [
  accountRoute('GET', DOMAINS, 'r2:read', (call) => success({ domains: findBucket(call).domains })),
  accountRoute('POST', DOMAINS, 'r2:write', attach),
  accountRoute('GET', `${DOMAINS}/:domain`, 'r2:read', (call) => success(findDomain(call))),
  accountRoute('PUT', `${DOMAINS}/:domain`, 'r2:write', change),
  accountRoute('DELETE', `${DOMAINS}/:domain`, 'r2:write', remove),
];
