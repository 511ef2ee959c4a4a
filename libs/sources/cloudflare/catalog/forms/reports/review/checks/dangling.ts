// CNAME records that point to a name of ours that does not exist.
import pMap from 'p-map';
import { counted } from '#libs/base';
import { recordName, type DnsRecord } from '../../../resources/fetch/records.ts';
import type { Site } from '../../../resources/site.ts';
import { requireHosted } from '../../../resources/zone-dns.ts';
import { defineCheck, type Problem, type Severity, type Surroundings } from './check.ts';
import { follow, servedRecords, type Destination } from './own-names.ts';

const OUTSIDE_UNCHECKED = {
  en: 'Only CNAMEs to names in our own zones are checked. One to an outside service may still dangle, and could be taken over.',
  ko: '우리 존 안의 이름을 가리키는 CNAME만 점검합니다. 외부 서비스를 가리키는 CNAME은 끊어져 탈취될 수 있어도 알 수 없습니다.',
};

export interface Pointer {
  record: DnsRecord;
  to: Destination;
}

/** Follows each record of a type that names another host. */
export async function readPointers(site: Site, around: Surroundings, type: string, name?: string): Promise<Pointer[]> {
  const { zone } = requireHosted(site);
  const records = servedRecords(zone, await around.recordsOf(zone)).filter(
    (record) => record.type === type && (name === undefined || recordName(record) === name),
  );
  return pMap(records, async (record) => ({ record, to: await follow(record.content, zone, around) }));
}

export function deadEnds(pointers: Pointer[], severity: Severity): Problem[] {
  return pointers.flatMap(({ record, to }): Problem[] => {
    if (to.end !== 'missing' && to.end !== 'loop') return [];
    const name = recordName(record);
    const path = [...new Set([name, record.content.toLowerCase().replace(/\.$/, ''), to.name])].join(' → ');
    const text =
      to.end === 'loop'
        ? { en: `${path}, which leads in a circle`, ko: `${path} (CNAME이 순환함)` }
        : { en: `${path}, which has no record`, ko: `${path} (레코드 없음)` };
    return [{ severity, key: `${name} ${record.content}`, names: [name], ...text }];
  });
}

export const danglingCnames = defineCheck<Pointer[]>({
  en: 'CNAME targets',
  ko: 'CNAME 대상',
  heading: { en: 'Dangling CNAMEs', ko: '끊어진 CNAME' },
  needs: 'records',
  why: {
    en: 'Each points to a name of ours that does not exist, so it leads nowhere.',
    ko: '존재하지 않는 우리 쪽 이름을 가리켜서 어디로도 연결되지 않습니다.',
  },
  blindSpot: (pointers) => (pointers.some(({ to }) => to.end === 'elsewhere') ? OUTSIDE_UNCHECKED : undefined),
  read: (site, around) => readPointers(site, around, 'CNAME'),
  judge: (pointers) => deadEnds(pointers, 'medium'),
  sayFine(pointers) {
    const found = pointers.filter(({ to }) => to.end === 'found').length;
    const outside = pointers.length - found;
    return {
      en: `no dead end among ${counted(found, 'CNAME')} to our own names${outside > 0 ? ` (${outside} to outside names not checked)` : ''}`,
      ko: `우리 쪽 이름을 가리키는 ${found}개 중 끊어진 것 없음${outside > 0 ? ` (외부를 가리키는 ${outside}개는 점검 안 함)` : ''}`,
    };
  },
});
