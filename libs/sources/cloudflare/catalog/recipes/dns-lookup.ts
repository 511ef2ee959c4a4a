import pMap from 'p-map';
import { getDomain } from 'tldts';
import { z } from 'zod';
import { counted, type Language, type Phrase } from '#libs/base';
import { formatCount, type Form, type Table } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import { AUTOMATIC_TTL } from '../actions/record.ts';
import type { CloudflareApi, Zone } from '../api.ts';
import { isWithin } from '../names.ts';
import {
  delegatedLine,
  isShadowed,
  readDelegation,
  servingZone,
  wildcardNames,
} from '../forms/resources/fetch/authority.ts';
import { displayValue, readRecords, recordName, type DnsRecord } from '../forms/resources/fetch/records.ts';
import { records as recordsResource } from '../forms/resources/records.ts';
import { ofType, typeParam } from './dns-records.ts';
import { scanZones } from '../kit/scan.ts';
import {
  Name,
  parseAddress,
  resolveScope,
  scopeOf,
  scopeParams,
  type Coverage,
  type ScopeParams,
  type ZoneScope,
} from '../kit/scope.ts';
import { isSingle, LABEL, readableName, subjectName, toTables, yesNo, zoneColumn } from '../kit/wording.ts';

/** The most characters of record values that a headline shows. Longer values appear only in the table. */
const MAX_HEADLINE_VALUES = 120;
/** A lookup makes one call for the name's records and one for the zone's delegations. */
const CALLS_PER_LOOKUP = 2;

const INSTEAD = {
  en: 'These records have the same name and another type, or are a wildcard that may answer for it.',
  ko: '대신 이름이 같고 유형이 다른 레코드나, 이 이름에 응답할 수 있는 와일드카드 레코드가 있습니다.',
};
const SHADOWED = {
  en: 'Stored here, but hidden by the delegation',
  ko: '저장되어 있지만 위임에 가려져 쓰이지 않는 레코드',
};

type Role = 'records' | 'related' | 'shadowed';

/** Returns a full host name. `name` is either full already, or relative to the zone as in a zone file. */
function fullName(name: string, zone: Zone): string {
  if (name === '@') return zone.name;
  return isWithin(name, zone.name) ? name : `${name}.${zone.name}`;
}

/** Reads every record of a name. If the name has no records, reads the records of its nearest wildcard. */
async function readName(api: CloudflareApi, zone: Zone, name: string, options: object): Promise<DnsRecord[]> {
  const named = async (exact: string): Promise<DnsRecord[]> => {
    const records = await readRecords(api, zone, { ...options, query: { 'name.exact': exact } });
    return records.filter((record) => recordName(record) === exact);
  };
  const own = await named(name);
  if (own.length > 0) return own;
  return (await pMap(wildcardNames(name, zone), named)).find((records) => records.length > 0) ?? [];
}

/** Chooses the zones to search for a name. A full host name determines its own zone, even if another zone is named. */
async function resolveLookup(
  api: CloudflareApi,
  name: string,
  type: string | undefined,
  params: ScopeParams,
): Promise<{ asked: ZoneScope; name: string }> {
  const named = params.zone ?? params.zones;
  const isFull =
    name.includes('.') &&
    (named === undefined ||
      (typeof named === 'string' && isWithin(name, parseAddress(named).host)) ||
      (await api.directory()).some((zone) => isWithin(name, zone.name)));
  const zones = isFull ? [] : (await resolveScope(api, params, { hosts: 'zone' })).zones;
  if (zones.length > 1) return { asked: { zones, host: null }, name };
  const full = zones[0] ? fullName(name, zones[0]) : name;
  return { asked: { zones: [await servingZone(api, full, type)], host: null }, name: full };
}

function lookupHeadline(scope: Coverage, name: string, type: string | undefined, records: DnsRecord[]): Phrase {
  const subject = isSingle(scope)
    ? { en: name, ko: name }
    : { en: `"${name}" in ${subjectName(scope).en}`, ko: `${subjectName(scope).ko}의 "${name}"` };
  const kind = type ?? 'DNS';
  if (records.length === 0) {
    return {
      en: `There is no ${kind} record for ${subject.en}.`,
      ko: `${subject.ko}에 해당하는 ${kind} 레코드가 없습니다.`,
    };
  }
  const values = records.map((record) => `${record.type} ${displayValue(record)}`).join(', ');
  if (isSingle(scope) && values.length <= MAX_HEADLINE_VALUES)
    return { en: `${name}: ${values}`, ko: `${name}: ${values}` };
  return {
    en: `${counted(records.length, `${kind} record`)} for ${subject.en}.`,
    ko: `${subject.ko}에 해당하는 ${kind} 레코드는 ${formatCount(records.length)}개입니다.`,
  };
}

function recordTables(scope: Coverage, records: (DnsRecord & { zone: string })[], language: Language): Table[] {
  const automatic = { en: 'auto', ko: '자동' }[language];
  return toTables(
    records,
    [
      ...zoneColumn(scope),
      [LABEL.name, ({ name }) => name],
      [LABEL.type, ({ type }) => type],
      [LABEL.value, displayValue],
      [{ en: 'Proxied', ko: '프록시' }, ({ proxied }) => yesNo(proxied, language)],
      [{ en: 'TTL', ko: 'TTL' }, ({ ttl }) => (ttl === AUTOMATIC_TTL ? automatic : ttl)],
    ],
    language,
  );
}

/** A host in a form's scope narrows it to that name. A zone there means all of its names, so the apex needs a condition. */
function lookupForm({ name: typed, type, ...params }: ScopeParams & { name: string; type?: string | undefined }): Form {
  const name = parseAddress(typed).host || typed;
  const zone = params.zone && parseAddress(params.zone).host;
  const isFull = name.includes('.') && (zone ? isWithin(name, zone) : !params.zones);
  if (isFull && name !== getDomain(name)) return { of: recordsResource.name, scope: [name], ...ofType(type) };
  const scope = isFull ? { scope: [name] } : scopeOf(params);
  return {
    of: recordsResource.name,
    ...scope,
    ...ofType(type, { field: 'name', op: 'is', values: [isFull ? '@' : name] }),
  };
}

export const dnsLookup = defineRecipe({
  name: 'dns.lookup',
  topics: ['dns'],
  summary: { en: 'Records of one host name', ko: '호스트 이름으로 DNS 레코드 찾기' },
  example: { en: 'look up www.example.com in DNS', ko: 'www.example.com 레코드 값 뭐야' },
  returns:
    '{name,records:[as dns.list],related:[its other types, or a wildcard],delegations:[{zone,name,name_servers}] (then other servers answer),shadowed:[stored, not served]}',
  params: z.strictObject({ ...scopeParams, name: Name, ...typeParam }),
  form: lookupForm,
  async run(api: CloudflareApi, { name: typed, type, ...params }) {
    const { asked, name } = await resolveLookup(api, parseAddress(typed).host || typed, type, params);
    const { scope, rows } = await scanZones(
      api,
      asked,
      async (zone, options) => {
        const wanted = fullName(name, zone);
        const [records, delegation] = await Promise.all([
          readName(api, zone, wanted, options),
          readDelegation(api, zone, wanted, options),
        ]);
        const recordRole = (record: DnsRecord): Role => {
          if (isShadowed(record, delegation)) return 'shadowed';
          return recordName(record) === wanted && (type === undefined || record.type === type) ? 'records' : 'related';
        };
        return [{ delegation, ...Object.groupBy(records, recordRole) }];
      },
      () => CALLS_PER_LOOKUP,
    );
    const pick = (role: Role): (DnsRecord & { zone: string })[] =>
      rows.flatMap((row) => (row[role] ?? []).map((record) => ({ zone: row.zone, ...record })));
    return {
      scope,
      name,
      records: pick('records'),
      related: pick('related'),
      delegations: rows.flatMap(({ zone, delegation }) => (delegation ? { zone, ...delegation } : [])),
      shadowed: pick('shadowed'),
    };
  },
  present({ scope, name, records, related, delegations, shadowed }, { language }, { type }) {
    const subject = readableName(name);
    const delegated = delegations.map((one) => delegatedLine(subject, one)[language]);
    const lines = [lookupHeadline(scope, subject, type, records)[language], ...delegated];
    // For a delegated name, "no record" would mislead, since other servers answer for it.
    const [headline = '', ...paragraphs] =
      isSingle(scope) && records.length === 0 && delegated.length > 0 ? delegated : lines;
    if (records.length === 0 && related.length > 0) paragraphs.push(INSTEAD[language]);
    return {
      headline,
      paragraphs,
      tables: [
        ...recordTables(scope, records.length > 0 ? records : related, language),
        ...recordTables(scope, shadowed, language).map((table) => ({ ...table, title: SHADOWED[language] })),
      ],
    };
  },
});
