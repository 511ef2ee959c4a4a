// The records that govern a domain's mail.
import { OpsError, type Phrase } from '#libs/base';
import type { FieldValue } from '#libs/sources/kit';
import { isWithin } from '../../../../names.ts';
import { displayValue, recordName } from '../../../resources/fetch/records.ts';
import type { Site } from '../../../resources/site.ts';
import { dnsFields, requireHosted, requireOwn } from '../../../resources/zone-dns.ts';
import { defineCheck, verbatim, type Problem, type Severity, type Surroundings } from './check.ts';
import { deadEnds, readPointers, type Pointer } from './dangling.ts';

/** RFC 7208 fails a record that needs more DNS look-ups than this. */
const MAX_SPF_LOOKUPS = 10;
const LOOKUP = /^[+?~-]?(?:include:|exists:|redirect=|(?:a|mx|ptr)(?:[:/]|$))/;
const REFERRAL = /\s(?:[+?~-]?include:|redirect=)/i;

const REFERRALS_UNREAD = {
  en: 'The records that SPF includes or redirects to are not read.',
  ko: 'SPF가 include나 redirect로 가리키는 레코드는 조회하지 않습니다.',
};

function problem(severity: Severity, key: string, text: Phrase): Problem[] {
  return [{ severity, key, ...text }];
}

/** Reads a mail field of the list of zones, from the records that the other checks need anyway. */
async function readField(name: string, site: Site, { api, recordsOf }: Surroundings): Promise<string[]> {
  const { zone } = requireHosted(site);
  const records = await site.once('mail', () => recordsOf(zone));
  // A host that is delegated has all its mail records elsewhere. So has one that is an alias.
  if (site.domain !== zone.name && name === 'spf') requireOwn(site, records, site.domain);
  const value: FieldValue = (await dnsFields[name]?.read(site, api)) ?? [];
  return [value].flat().map(String);
}

export const mx = defineCheck<Pointer[]>({
  en: 'MX, MX record',
  ko: 'MX, MX 레코드',
  needs: 'mail',
  why: {
    en: 'Mail cannot be delivered to a server whose name does not exist.',
    ko: '이름이 존재하지 않는 메일 서버로는 메일이 배달되지 않습니다.',
  },
  async read(site, around) {
    const pointers = await readPointers(site, around, 'MX', site.domain);
    if (site.domain !== site.zone.name) requireOwn(site, await around.recordsOf(site.zone), site.domain);
    return pointers;
  },
  judge: (pointers) => deadEnds(pointers, 'high'),
  sayFine: (pointers) =>
    pointers.length > 0
      ? verbatim(pointers.map(({ record }) => displayValue(record)).join(', '))
      : { en: 'none, as suits a domain that receives no mail', ko: '없음 (메일을 받지 않는 도메인이라면 정상)' },
});

export const spf = defineCheck<{ texts: string[]; hasMx: boolean }>({
  en: 'SPF, SPF record',
  ko: 'SPF, SPF 레코드',
  needs: 'mail',
  why: {
    en: 'Without one sound SPF record, anyone can send as the domain, and its real mail may be rejected.',
    ko: '올바른 SPF 레코드가 없으면 누구나 이 도메인으로 메일을 보낼 수 있고, 정상 메일이 거부될 수 있습니다.',
  },
  blindSpot: ({ texts }) => (texts.some((text) => REFERRAL.test(text)) ? REFERRALS_UNREAD : undefined),
  async read(site, around) {
    const texts = await readField('spf', site, around);
    const records = await around.recordsOf(site.zone);
    return { texts, hasMx: records.some((record) => record.type === 'MX' && recordName(record) === site.domain) };
  },
  judge({ texts: [text, second], hasMx }) {
    if (text === undefined) {
      return hasMx
        ? problem('medium', 'missing', { en: 'No SPF record', ko: 'SPF 레코드 없음' })
        : problem('low', 'missing', {
            en: 'No SPF record. If it sends no mail, use "v=spf1 -all"',
            ko: 'SPF 레코드 없음. 메일을 보내지 않는다면 "v=spf1 -all" 권장',
          });
    }
    if (second !== undefined)
      return problem('high', 'several', {
        en: 'Several SPF records, so all fail',
        ko: 'SPF 레코드가 여러 개여서 모두 무효',
      });
    return judgeSpf(text.toLowerCase().split(/\s+/));
  },
  sayFine: ({ texts }) => verbatim(texts.join()),
});

function judgeSpf(terms: string[]): Problem[] {
  const all = terms.find((term) => /^[+?~-]?all$/.test(term));
  const lookups = terms.filter((term) => LOOKUP.test(term)).length;
  if (all === 'all' || all === '+all')
    return problem('high', 'open', { en: `"${all}" allows every sender`, ko: `"${all}": 모든 발신자를 허용함` });
  if (lookups > MAX_SPF_LOOKUPS) {
    return problem('high', 'lookups', {
      en: `Needs at least ${lookups} DNS look-ups, and fails after ${MAX_SPF_LOOKUPS}`,
      ko: `DNS 조회가 ${lookups}회 이상 필요함 (${MAX_SPF_LOOKUPS}회를 넘으면 실패)`,
    });
  }
  const isNeutral = all === '?all' || (!all && !terms.some((term) => term.startsWith('redirect=')));
  if (!isNeutral) return [];
  return problem('medium', 'neutral', {
    en: 'Rejects no sender: it does not end in "-all" or "~all"',
    ko: '"-all"이나 "~all"로 끝나지 않아 어떤 발신자도 거르지 않음',
  });
}

export const dkim = defineCheck<{ selectors: string[]; sends: boolean }>({
  en: 'DKIM, DKIM (record|key)',
  ko: 'DKIM, DKIM (레코드|키)',
  needs: 'mail',
  onlyByName: true,
  why: {
    en: 'Mail that is not signed fails DMARC once it is forwarded, and large providers may reject it.',
    ko: '서명이 없는 메일은 전달되면 DMARC에 실패하고, 대형 메일 서비스가 거부할 수 있습니다.',
  },
  async read(site, around) {
    const [selectors, policies] = [await readField('dkim', site, around), await readField('spf', site, around)];
    return { selectors, sends: policies.some((text) => !/^v=spf1\s+[~-]all\s*$/i.test(text)) };
  },
  judge: ({ selectors, sends }) =>
    sends && selectors.length === 0
      ? problem('low', 'missing', {
          en: 'No DKIM key, though SPF names senders',
          ko: 'SPF에 발신자가 있는데 DKIM 키가 없음',
        })
      : [],
  sayFine: ({ selectors }) =>
    selectors.length > 0
      ? { en: `selectors ${selectors.join(', ')}`, ko: `셀렉터 ${selectors.join(', ')}` }
      : { en: 'none, and SPF names no sender', ko: '없음 (SPF에도 발신자가 없음)' },
});

export const dmarc = defineCheck<{ texts: string[]; policy: string | undefined }>({
  en: 'DMARC, DMARC (record|policy)',
  ko: 'DMARC, DMARC (레코드|정책), 디마크',
  needs: 'mail',
  why: {
    en: 'Without a policy of quarantine or reject, forged mail from the domain is still delivered.',
    ko: '정책이 quarantine이나 reject가 아니면 이 도메인을 사칭한 메일이 그대로 배달됩니다.',
  },
  async read(site, around) {
    const [texts, [policy]] = [await readField('dmarc', site, around), await readField('dmarcPolicy', site, around)];
    const isParent = ({ name }: { name: string }): boolean => name !== site.zone.name && isWithin(site.zone.name, name);
    if (texts.length > 0 || !(await around.ownZones()).some(isParent)) return { texts, policy };
    throw new OpsError(
      { en: 'The DMARC record of its parent zone applies.', ko: '상위 존의 DMARC 레코드가 적용됩니다.' },
      { code: 'dns_inherited' },
    );
  },
  judge({ texts, policy }) {
    if (texts.length === 0) return problem('medium', 'missing', { en: 'No DMARC record', ko: 'DMARC 레코드 없음' });
    if (texts.length > 1)
      return problem('medium', 'several', {
        en: 'Several DMARC records, so none applies',
        ko: 'DMARC 레코드가 여러 개여서 모두 무효',
      });
    if (policy === undefined)
      return problem('medium', 'invalid', { en: 'No valid policy (p=)', ko: '올바른 정책(p=)이 없음' });
    return policy === 'none' ? problem('low', 'none', { en: 'p=none only monitors', ko: 'p=none: 모니터링만 함' }) : [];
  },
  sayFine: ({ texts }) => verbatim(texts.join()),
});
