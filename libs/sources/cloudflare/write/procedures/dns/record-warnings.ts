import type { Phrase } from '#libs/base';
import { recordValue, type DnsRecord } from '../../../catalog/actions/record.ts';
import type { Warning, ZoneView } from '../../procedure.ts';
import { notActive, notProxying, partialSetup } from '../../zone-warnings.ts';
import { isSpf, misplacedPolicy, secondPolicy } from './mail-policies.ts';
import { delegated, displacedWildcard, hiddenBy, isGlue, readCoverage } from './name-coverage.ts';
import { exposure, mixedProxying } from './proxying.ts';
import { recordLine, shortList, type RecordChange } from './records.ts';

const TYPE_RISKS: Record<string, Phrase> = {
  NS: {
    en: 'An NS record hands this name, and every name under it, to other name servers.',
    ko: 'NS 레코드는 이 이름과 그 아래의 모든 이름을 다른 네임서버에 위임합니다.',
  },
  MX: {
    en: 'An MX record decides who receives mail for this name.',
    ko: 'MX 레코드는 이 이름으로 오는 메일을 받을 서버를 정합니다.',
  },
  CAA: {
    en: 'A CAA record decides who may issue certificates, and can stop renewals.',
    ko: 'CAA 레코드는 인증서를 발급할 수 있는 기관을 정하며, 갱신을 막을 수도 있습니다.',
  },
  SPF: {
    en: 'An SPF record decides who may send mail as this name. With two of them, mail fails the check.',
    ko: 'SPF 레코드는 이 이름으로 메일을 보낼 수 있는 서버를 정합니다. SPF 레코드가 둘이면 메일 검증이 실패합니다.',
  },
};

/** Lists warnings for the effects of adding or editing a record that the diff does not show. */
export async function recordWarnings(view: ZoneView, change: RecordChange): Promise<(Warning | false | undefined)[]> {
  const { zone } = view;
  const { before, after, others } = change;
  const risk = (before && typeRisk(before)) ?? typeRisk(after);
  const status = (after.proxied ? notProxying(zone) : notActive(zone)) ?? partialSetup(zone);
  const coverage = await readCoverage(view, after.name);
  if (coverage.delegation.length > 0) {
    return [risk, isGlue(after, coverage.delegation) ? addedBeside(change) : delegated(coverage), status];
  }

  const isFirst = !before && others.length === 0;
  const isApex = after.name === zone.name;
  return [
    risk,
    secondPolicy(change) ?? misplacedPolicy(change),
    !isApex && sharedAlias(change),
    mixedProxying(change),
    addedBeside(change),
    isFirst && displacedWildcard(coverage, after.name),
    isFirst && !isApex && after.type === 'NS' && (await hiddenBy(view, after)),
    await exposure(view, change),
    status,
  ];
}

function typeRisk(record: DnsRecord): Warning | undefined {
  const risk = TYPE_RISKS[isSpf(record) ? 'SPF' : record.type];
  return risk && { ...risk, highRisk: true };
}

/**
 * Identifies what a record is for. A name can have TXT records for many purposes, which are told apart by how the value
 * starts. Under a name that starts with `_`, the name itself gives the purpose.
 */
function recordPurpose(record: DnsRecord): string {
  if (record.type !== 'TXT' || record.name.startsWith('_')) return record.type;
  return `TXT ${/^(?:v=\w+|[\w.-]+(?=[=:].))/i.exec(recordValue(record))?.[0].toLowerCase() ?? ''}`;
}

/**
 * Warns that a new record does not replace one with the same purpose. Records with other purposes often share a name.
 */
function addedBeside({ before, after, others }: RecordChange): Warning | false {
  if (before || !others.some((other) => recordPurpose(other) === recordPurpose(after))) return false;
  const list = shortList(others.filter(({ type }) => type === after.type).map(recordLine));
  return {
    en: `This replaces nothing. It is added beside what ${after.name} already has: ${list}.`,
    ko: `기존 레코드를 대체하지 않고 ${after.name}의 다음 레코드와 나란히 추가됩니다: ${list}`,
  };
}

/**
 * Warns when a CNAME shares its name with other records. Cloudflare accepts this, but it is harmless only when proxying
 * or flattening hides the CNAME from resolvers.
 */
function sharedAlias({ after, others }: RecordChange): Warning | false {
  const isSeen = ({ type, proxied, settings }: DnsRecord): boolean =>
    type === 'CNAME' && !proxied && !settings?.flatten_cname;
  const rivals = isSeen(after) ? others : others.filter(isSeen);
  const list = shortList(rivals.map(recordLine));
  return (
    rivals.length > 0 && {
      en: `A CNAME must be the only record of its name, and ${after.name} already has ${list}. Resolvers may follow the CNAME and miss the rest.`,
      ko: `CNAME은 그 이름의 유일한 레코드여야 하는데 ${after.name}에는 이미 ${list} 레코드가 있습니다. 리졸버가 CNAME만 따라가고 나머지를 놓칠 수 있습니다.`,
      highRisk: true,
    }
  );
}
