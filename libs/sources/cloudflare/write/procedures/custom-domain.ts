import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { defined, type Fields } from '../../catalog/actions/definition.ts';
import { bucketsPath, createBucket, setCustomDomain } from '../../catalog/actions/r2.ts';
import { isAddress } from '../../catalog/actions/record.ts';
import { requireWithin, type LiveState } from '../live-state.ts';
import {
  defineProcedure,
  impossibleChange,
  type EarlierSteps,
  type Resource,
  type Warning,
  type Write,
} from '../procedure.ts';
import { notProxying } from '../zone-warnings.ts';
import { jurisdictionHeader, readBucket, type BucketScope } from './bucket.ts';
import { delegated, displacedWildcard, readCoverage } from './dns/name-coverage.ts';
import { named, readRecords, readRows, recordLine } from './dns/records.ts';

type Args = z.infer<typeof setCustomDomain.args>;

const DomainRow = z.looseObject({
  domain: z.string().toLowerCase(),
  zoneId: z.string().nullish(),
  enabled: z.boolean(),
  minTLS: z.string().nullish(),
  ciphers: z.array(z.string()).nullish(),
});
type DomainRow = z.infer<typeof DomainRow>;

const domainsPath = ({ accountId, bucket }: Args): string => `${bucketsPath(accountId)}/${bucket}/domains/custom`;
const domainAddress = (args: Args): Pick<Write, 'path' | 'jurisdiction'> => ({
  path: `${domainsPath(args)}/${args.domain}`,
  jurisdiction: jurisdictionHeader(args),
});

function domainSettings({ enabled, minTLS, ciphers }: Partial<DomainRow>): Fields {
  return defined({ enabled, minTLS: minTLS ?? '1.0', ciphers: ciphers?.length ? ciphers : undefined });
}

/** Reads a bucket's custom domains. Returns undefined when the bucket does not exist. */
async function readDomains(live: LiveState, args: Args): Promise<DomainRow[] | undefined> {
  const found = await live.get(domainsPath(args), jurisdictionHeader(args));
  return z
    .object({ domains: z.array(DomainRow) })
    .optional()
    .parse(found)?.domains;
}

/** Describes a custom domain as a resource. A domain has no timestamps, so its DNS record's creation time is used. */
async function domainResource(live: LiveState, args: Args, row: DomainRow): Promise<Resource> {
  const createdAt = (await readRows(live, args.zoneId, named(args.domain))).find(isAddress)?.created_on;
  return { ...domainAddress(args), state: domainSettings(row), createdAt, writtenAt: createdAt, result: row };
}

export const attachDomain = defineProcedure({
  action: setCustomDomain,
  async examine(live, args, earlier) {
    const { accountId, bucket, domain, zoneId, settings } = args;
    const [zone] = await Promise.all([live.zone(zoneId), live.account(accountId)]);
    requireWithin(domain, zone);
    const rows = await domainsAfter(live, args, earlier);
    const row = rows.find((one) => one.domain === domain);
    if (zone.account.id !== accountId || (row?.zoneId ?? zoneId) !== zoneId) {
      throw impossibleChange(
        `The bucket ${bucket} cannot serve ${domain} through the zone ${zone.name}: the zone must hold the domain and be in the bucket's account.`,
        `${zone.name} 존으로는 ${bucket} 버킷에 ${domain} 도메인을 연결할 수 없습니다. 도메인이 속한 존이어야 하고 버킷과 같은 계정에 있어야 합니다.`,
      );
    }
    const jurisdiction = jurisdictionHeader(args);
    const shown = (fields: Fields): Fields => defined({ bucket, jurisdiction, domain, ...fields });

    if (row) {
      const title = {
        en: `Change the domain ${domain} of the bucket ${bucket}`,
        ko: `${bucket} 버킷의 ${domain} 도메인 설정 변경`,
      };
      const [before, after] = [domainSettings(row), domainSettings({ ...row, ...settings })];
      if (isDeepStrictEqual(before, after)) return { title, zone: zone.name, inPlace: shown(before), result: row };
      const put = (from: Fields, to: Fields): Write => ({
        method: 'put',
        ...domainAddress(args),
        body: { ...(from.ciphers !== undefined && { ciphers: [] }), ...to },
      });
      return {
        title,
        zone: zone.name,
        before: shown(before),
        after: shown(after),
        warnings: [
          before.enabled !== after.enabled && (after.enabled ? publicWarning(args) : offlineWarning(args)),
          notProxying(zone),
        ],
        write: put(before, after),
        state: after,
        prior: { resource: await domainResource(live, args, row), restore: put(after, before) },
      };
    }

    if (!args.attach) {
      throw impossibleChange(
        `${domain} is not attached to the bucket ${bucket}.`,
        `${bucket} 버킷에 ${domain} 도메인이 연결되어 있지 않습니다.`,
      );
    }
    const [records, coverage] = await Promise.all([
      readRecords(live, zoneId, named(domain), earlier),
      readCoverage({ live, zone, earlier }, domain),
    ]);
    const clash = records.find(isAddress);
    if (clash) {
      throw impossibleChange(
        `${domain} is in use: it has the record ${recordLine(clash)}. Choose a name with no A, AAAA or CNAME record.`,
        `${domain}에 이미 ${recordLine(clash)} 레코드가 있습니다. A, AAAA, CNAME 레코드가 없는 이름을 골라 주세요.`,
      );
    }
    const state = { enabled: true, ...settings };
    return {
      title: { en: `Attach ${domain} to the bucket ${bucket}`, ko: `${bucket} 버킷에 ${domain} 도메인 연결` },
      zone: zone.name,
      before: null,
      after: shown({ zoneId, ...state }),
      warnings: [
        state.enabled && publicWarning(args),
        otherDomainsWarning(rows),
        delegated(coverage) ?? (records.length === 0 && displacedWildcard(coverage, domain)),
        notProxying(zone),
      ],
      write: { method: 'post', path: domainsPath(args), jurisdiction, body: { domain, zoneId, ...state } },
      state: domainSettings(state),
    };
  },
  locate: {
    fromReply: (result, args, { state }) => ({ ...domainAddress(args), state, result }),
    async find(live, args) {
      const row = (await readDomains(live, args))?.find(({ domain }) => domain === args.domain);
      return row && domainResource(live, args, row);
    },
  },
  async checkUndo(_site, args, { state, prior }) {
    const wasEnabled = prior?.restore.body?.enabled ?? false;
    if (wasEnabled === state.enabled) return [];
    const { en, ko } = wasEnabled ? publicWarning(args) : offlineWarning(args);
    return [{ en, ko }];
  },
});

/** The bucket's domains once the earlier steps have been applied. */
async function domainsAfter(live: LiveState, args: Args, earlier: EarlierSteps): Promise<DomainRow[]> {
  const { bucket } = args;
  const isHere = (scope: BucketScope): boolean =>
    scope.accountId === args.accountId && scope.jurisdiction === args.jurisdiction;
  const exists = (await readBucket(live, args, bucket)) !== undefined;
  if (!exists && !earlier(createBucket).some((step) => isHere(step) && step.bucket.name === bucket)) {
    throw impossibleChange(
      `There is no bucket named ${bucket}. "list buckets" shows those that exist.`,
      `${bucket} 버킷이 없습니다. "버킷 목록"으로 확인할 수 있습니다.`,
    );
  }
  const rows = new Map((exists ? await readDomains(live, args) : [])?.map((row) => [row.domain, row]));
  for (const { domain, settings } of earlier(setCustomDomain).filter(
    (step) => isHere(step) && step.bucket === bucket,
  )) {
    rows.set(domain, { domain, enabled: true, ...rows.get(domain), ...settings });
  }
  return [...rows.values()];
}

function publicWarning({ bucket, domain }: Args): Warning {
  return {
    en: `This makes the bucket public: anyone can read every object in ${bucket} at https://${domain}.`,
    ko: `버킷이 공개됩니다. 누구나 https://${domain} 주소로 ${bucket} 버킷의 모든 객체를 읽을 수 있습니다.`,
    highRisk: true,
  };
}

function offlineWarning({ bucket, domain }: Args): Warning {
  return {
    en: `${domain} stops serving the bucket ${bucket}, so links to it break.`,
    ko: `${domain} 도메인이 더 이상 ${bucket} 버킷을 제공하지 않아 기존 링크가 끊어집니다.`,
    highRisk: true,
  };
}

function otherDomainsWarning(rows: DomainRow[]): Warning | false {
  const names = rows
    .map(({ domain }) => domain)
    .sort()
    .join(', ');
  return (
    rows.length > 0 && {
      en: `The bucket keeps its other domains: ${names}. Remove one in the Cloudflare dashboard if it should go.`,
      ko: `버킷의 기존 도메인은 그대로 남습니다: ${names}. 필요 없으면 Cloudflare 대시보드에서 제거해 주세요.`,
    }
  );
}
