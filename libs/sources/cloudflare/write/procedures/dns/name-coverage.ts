// Warnings for delegations and wildcards, through which one name's records affect another name.
import { isIp, type DnsRecord } from '../../../catalog/actions/record.ts';
import { isWithin } from '../../../catalog/names.ts';
import type { Warning, ZoneView } from '../../procedure.ts';
import { readRecords, recordLine, shortList, type Selection } from './records.ts';

/** The records of other names that decide how a name is answered. */
export interface Coverage {
  /** The NS records that hand the name to other servers. Of nested delegations, only the outermost counts. */
  delegation: DnsRecord[];
  /** The records of the nearest wildcard. They answer for the name as long as the name has no records of its own. */
  wildcard: DnsRecord[];
}

/** Selects all of a zone's NS and wildcard records. The list serves every name, so a long plan reads it only once. */
const COVERING: Selection = {
  query: { match: 'any', type: 'NS', 'name.startswith': '*.' },
  has: ({ type, name }) => type === 'NS' || name.startsWith('*.'),
};

export async function readCoverage({ live, zone, earlier }: ZoneView, name: string): Promise<Coverage> {
  const labels = name.split('.');
  const parents = labels.map((_, index) => labels.slice(index + 1).join('.')).filter((one) => isWithin(one, zone.name));
  const covering = parents.length > 0 ? await readRecords(live.recent(), zone.id, COVERING, earlier) : [];
  const first = (names: string[], records: DnsRecord[]): DnsRecord[] =>
    names.map((one) => records.filter((record) => record.name === one)).find(({ length }) => length > 0) ?? [];
  return {
    delegation: first(
      parents.slice(0, -1).toReversed(),
      covering.filter(({ type }) => type === 'NS'),
    ),
    wildcard: first(
      parents.map((parent) => `*.${parent}`).filter((wildcard) => wildcard !== name),
      covering,
    ),
  };
}

/**
 * Whether a record is glue: the address of one of the delegation's name servers, which the parent zone still serves.
 */
export const isGlue = (record: DnsRecord, delegation: DnsRecord[]): boolean =>
  isIp(record) && delegation.some(({ content }) => content === record.name);

export function delegated({ delegation }: Coverage): Warning | undefined {
  const name = delegation[0]?.name;
  if (name === undefined) return undefined;
  const servers = shortList(delegation.map(recordLine));
  return {
    en: `This has no effect: ${name} is delegated (${servers}), so those servers answer for every name under it. Make the change there.`,
    ko: `이 변경은 효과가 없습니다. ${name} 이름이 위임되어 있어(${servers}) 그 아래의 모든 이름에는 해당 서버가 응답합니다. 그곳에서 변경해 주세요.`,
  };
}

/** Warns that a name's first record, of any type, stops a wildcard from answering for that name. */
export function displacedWildcard({ wildcard: [wildcard] }: Coverage, name: string): Warning | undefined {
  return (
    wildcard && {
      en: `The wildcard ${wildcard.name} covers ${name} today. With this change it stops answering for that name, for every record type.`,
      ko: `지금은 와일드카드 ${wildcard.name} 레코드가 ${name}에 응답합니다. 이 변경 뒤에는 어떤 레코드 타입으로도 이 이름에 응답하지 않습니다.`,
      highRisk: true,
    }
  );
}

/** Warns about the records below a name that would stop resolving once the name gets its first NS record. */
export async function hiddenBy({ live, zone, earlier }: ZoneView, server: DnsRecord): Promise<Warning | false> {
  const suffix = `.${server.name}`;
  const below: Selection = { query: { 'name.endswith': suffix }, has: ({ name }) => name.endsWith(suffix) };
  const hidden = (await readRecords(live, zone.id, below, earlier)).filter((record) => !isGlue(record, [server]));
  const list = shortList(hidden.map((record) => `${record.name} ${recordLine(record)}`));
  return (
    hidden.length > 0 && {
      en: `These records under ${server.name} stop being answered: ${list}.`,
      ko: `${server.name} 아래의 다음 레코드는 더 이상 응답되지 않습니다: ${list}`,
      highRisk: true,
    }
  );
}
