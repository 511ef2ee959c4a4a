import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { defined, type Fields } from '../../catalog/actions/definition.ts';
import { bucketsOf, createBucket, setCustomDomain } from '../../catalog/actions/r2.ts';
import { requireWithin, type Site } from '../live-state.ts';
import { cannot, defineProcedure, type PreviousTurn, type Thing, type Warning, type Write } from '../procedure.ts';
import { notProxying } from '../zone-warnings.ts';
import { headerOf, readBucket, type Place } from './bucket.ts';
import { coverageOf, delegated, displacedWildcard } from './dns/name-coverage.ts';
import { isAddress, lineOf, named, readRecords, readRows } from './dns/records.ts';

type Args = z.infer<typeof setCustomDomain.args>;

const DomainRow = z.looseObject({
  domain: z.string().toLowerCase(),
  zoneId: z.string().nullish(),
  enabled: z.boolean(),
  minTLS: z.string().nullish(),
  ciphers: z.array(z.string()).nullish(),
});
type DomainRow = z.infer<typeof DomainRow>;

const domainsOf = ({ accountId, bucket }: Args): string => `${bucketsOf(accountId)}/${bucket}/domains/custom`;
const addressOf = (args: Args): Pick<Write, 'path' | 'jurisdiction'> => ({
  path: `${domainsOf(args)}/${args.domain}`,
  jurisdiction: headerOf(args),
});

function settingsOf({ enabled, minTLS, ciphers }: Partial<DomainRow>): Fields {
  return defined({ enabled, minTLS: minTLS ?? '1.0', ciphers: ciphers?.length ? ciphers : undefined });
}

/** Undefined when there is no such bucket. */
async function readDomains(site: Site, args: Args): Promise<DomainRow[] | undefined> {
  const found = await site.get(domainsOf(args), headerOf(args));
  return z
    .object({ domains: z.array(DomainRow) })
    .optional()
    .parse(found)?.domains;
}

/** A domain has no stamps, but the DNS record that R2 makes with it has. */
async function domainThing(site: Site, args: Args, row: DomainRow): Promise<Thing> {
  const createdAt = (await readRows(site, args.zoneId, named(args.domain))).find(isAddress)?.created_on;
  return { ...addressOf(args), state: settingsOf(row), createdAt, writtenAt: createdAt, result: row };
}

export const attachDomain = defineProcedure({
  action: setCustomDomain,
  async examine(site, args, earlier) {
    const { accountId, bucket, domain, zoneId, settings } = args;
    const [zone] = await Promise.all([site.zone(zoneId), site.account(accountId)]);
    requireWithin(domain, zone);
    const rows = await domainsAfter(site, args, earlier);
    const row = rows.find((one) => one.domain === domain);
    if (zone.account.id !== accountId || (row?.zoneId ?? zoneId) !== zoneId) {
      throw cannot(
        `The bucket ${bucket} cannot serve ${domain} through the zone ${zone.name}: the zone must hold the domain and be in the bucket's account.`,
        `${zone.name} 존으로는 ${bucket} 버킷에 ${domain} 도메인을 연결할 수 없습니다. 도메인이 속한 존이어야 하고 버킷과 같은 계정에 있어야 합니다.`,
      );
    }
    const jurisdiction = headerOf(args);
    const shown = (fields: Fields): Fields => defined({ bucket, jurisdiction, domain, ...fields });

    if (row) {
      const title = {
        en: `Change the domain ${domain} of the bucket ${bucket}`,
        ko: `${bucket} 버킷의 ${domain} 도메인 설정 변경`,
      };
      const [before, after] = [settingsOf(row), settingsOf({ ...row, ...settings })];
      if (isDeepStrictEqual(before, after)) return { title, zone: zone.name, inPlace: shown(before), result: row };
      const put = (from: Fields, to: Fields): Write => ({
        method: 'put',
        ...addressOf(args),
        body: { ...(from.ciphers !== undefined && { ciphers: [] }), ...to },
      });
      return {
        title,
        zone: zone.name,
        before: shown(before),
        after: shown(after),
        warnings: [
          before.enabled !== after.enabled && (after.enabled ? opening(args) : closing(args)),
          notProxying(zone),
        ],
        write: put(before, after),
        state: after,
        prior: { thing: await domainThing(site, args, row), restore: put(after, before) },
      };
    }

    if (!args.attach) {
      throw cannot(
        `${domain} is not attached to the bucket ${bucket}.`,
        `${bucket} 버킷에 ${domain} 도메인이 연결되어 있지 않습니다.`,
      );
    }
    const [records, coverage] = await Promise.all([
      readRecords(site, zoneId, named(domain), earlier),
      coverageOf({ site, zone, earlier }, domain),
    ]);
    const clash = records.find(isAddress);
    if (clash) {
      throw cannot(
        `${domain} is in use: it has the record ${lineOf(clash)}. Choose a name with no A, AAAA or CNAME record.`,
        `${domain}에 이미 ${lineOf(clash)} 레코드가 있습니다. A, AAAA, CNAME 레코드가 없는 이름을 골라 주세요.`,
      );
    }
    const state = { enabled: true, ...settings };
    return {
      title: { en: `Attach ${domain} to the bucket ${bucket}`, ko: `${bucket} 버킷에 ${domain} 도메인 연결` },
      zone: zone.name,
      before: null,
      after: shown({ zoneId, ...state }),
      warnings: [
        state.enabled && opening(args),
        staying(rows),
        delegated(coverage) ?? (records.length === 0 && displacedWildcard(coverage, domain)),
        notProxying(zone),
      ],
      write: { method: 'post', path: domainsOf(args), jurisdiction, body: { domain, zoneId, ...state } },
      state: settingsOf(state),
    };
  },
  trace: {
    inAnswer: (result, args, { state }) => ({ ...addressOf(args), state, result }),
    async find(site, args) {
      const row = (await readDomains(site, args))?.find(({ domain }) => domain === args.domain);
      return row && domainThing(site, args, row);
    },
  },
  async checkUndo(_site, args, { state, prior }) {
    const wasEnabled = prior?.restore.body?.enabled ?? false;
    if (wasEnabled === state.enabled) return [];
    const { en, ko } = wasEnabled ? opening(args) : closing(args);
    return [{ en, ko }];
  },
});

/** The bucket's domains once the earlier steps have been applied. */
async function domainsAfter(site: Site, args: Args, earlier: PreviousTurn): Promise<DomainRow[]> {
  const { bucket } = args;
  const isHere = (place: Place): boolean =>
    place.accountId === args.accountId && place.jurisdiction === args.jurisdiction;
  const exists = (await readBucket(site, args, bucket)) !== undefined;
  if (!exists && !earlier(createBucket).some((step) => isHere(step) && step.bucket.name === bucket)) {
    throw cannot(
      `There is no bucket named ${bucket}. "list buckets" shows those that exist.`,
      `${bucket} 버킷이 없습니다. "버킷 목록"으로 확인할 수 있습니다.`,
    );
  }
  const rows = new Map((exists ? await readDomains(site, args) : [])?.map((row) => [row.domain, row]));
  for (const { domain, settings } of earlier(setCustomDomain).filter(
    (step) => isHere(step) && step.bucket === bucket,
  )) {
    rows.set(domain, { domain, enabled: true, ...rows.get(domain), ...settings });
  }
  return [...rows.values()];
}

function opening({ bucket, domain }: Args): Warning {
  return {
    en: `This makes the bucket public: anyone can read every object in ${bucket} at https://${domain}.`,
    ko: `버킷이 공개됩니다. 누구나 https://${domain} 주소로 ${bucket} 버킷의 모든 객체를 읽을 수 있습니다.`,
    highRisk: true,
  };
}

function closing({ bucket, domain }: Args): Warning {
  return {
    en: `${domain} stops serving the bucket ${bucket}, so links to it break.`,
    ko: `${domain} 도메인이 더 이상 ${bucket} 버킷을 제공하지 않아 기존 링크가 끊어집니다.`,
    highRisk: true,
  };
}

function staying(rows: DomainRow[]): Warning | false {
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
