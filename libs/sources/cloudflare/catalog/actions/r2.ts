import { z } from 'zod';
import { JURISDICTIONS } from '../api.ts';
import { HostName, Id } from '../names.ts';
import {
  defineAction,
  defined,
  oneOf,
  type Lookup,
  type RequestedChange,
  type WriteCall,
  type WriteRoute,
} from './definition.ts';
import { recordLists } from './dns.ts';

export const BucketName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z\d][a-z\d-]{1,61}[a-z\d]$/, 'A bucket name is 3 to 63 letters, digits and inner hyphens');

const Jurisdiction = oneOf([...JURISDICTIONS]).default('default');

export const bucketsPath = (accountId: string): string => `/accounts/${accountId}/r2/buckets`;

export const createBucket = defineAction({
  name: 'r2:createBucket',
  summary: { en: 'Create an R2 bucket', ko: 'R2 버킷 생성' },
  optIn: false,
  args: z.strictObject({
    accountId: Id,
    jurisdiction: Jurisdiction,
    bucket: z.strictObject({
      name: BucketName,
      locationHint: oneOf(['apac', 'eeur', 'enam', 'weur', 'wnam', 'oc']).optional(),
      storageClass: oneOf(['Standard', 'InfrequentAccess']).optional(),
    }),
  }),
  footprint: ({ accountId, jurisdiction, bucket: { name, storageClass = 'Standard' } }) => ({
    target: `bucket ${accountId} ${jurisdiction} ${name}`,
    affects: [`${bucketsPath(accountId)}(?:/${name}(?:/.*)?)?`],
    result: { name, storage_class: storageClass, jurisdiction },
  }),
});

export const setCustomDomain = defineAction({
  name: 'r2:setCustomDomain',
  summary: { en: "Attach or change a bucket's custom domain", ko: '버킷의 커스텀 도메인 연결 또는 변경' },
  optIn: false,
  args: z.strictObject({
    accountId: Id,
    jurisdiction: Jurisdiction,
    bucket: BucketName,
    domain: HostName,
    zoneId: Id,
    /**
     * Whether the step may attach the domain. When false, the step may only change a domain that is already attached.
     */
    attach: z.boolean(),
    settings: z.strictObject({
      enabled: z.boolean().optional(),
      minTLS: z.enum(['1.0', '1.1', '1.2', '1.3']).optional(),
      ciphers: z.array(z.string().max(64)).max(50).optional(),
    }),
  }),
  footprint: ({ accountId, bucket, domain, zoneId, settings: { enabled, minTLS } }) => ({
    target: `domain ${domain}`,
    affects: [
      `${bucketsPath(accountId)}/${bucket}/domains/custom(?:/${RegExp.escape(domain)})?`,
      recordLists(zoneId, domain, 'CNAME'),
    ],
    result: defined({ domain, enabled, minTLS }),
  }),
});

async function customDomain({ ids, body, ...call }: WriteCall, lookup: Lookup): Promise<RequestedChange> {
  const [accountId, bucket, attached] = ids;
  const { domain: named, zoneId: given, jurisdiction = call.jurisdiction, ...settings } = body;
  const [domain, attach] = [attached ?? named, attached === undefined];
  const account = await lookup.accountById(accountId);
  const zoneId = given ?? (typeof domain === 'string' ? (await lookup.zone(domain)).id : undefined);
  if (attach) settings.enabled ??= true;
  return {
    action: setCustomDomain,
    account,
    args: { accountId, jurisdiction, bucket, domain, zoneId, attach, settings },
  };
}

export const r2Routes: WriteRoute[] = [
  {
    method: 'POST',
    path: 'A/r2/buckets',
    async recognize({ ids: [accountId], body, ...call }, lookup) {
      const { jurisdiction = call.jurisdiction, ...bucket } = body;
      const account = await lookup.accountById(accountId);
      return { action: createBucket, account, args: { accountId, jurisdiction, bucket } };
    },
  },
  { method: 'POST', path: 'A/r2/buckets/{name}/domains/custom', recognize: customDomain },
  { method: 'PUT', path: 'A/r2/buckets/{name}/domains/custom/{name}', recognize: customDomain },
];
