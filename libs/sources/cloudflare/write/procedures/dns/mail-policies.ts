// Warnings for the TXT records that govern mail, such as SPF and DMARC.
import type { Phrase } from '#libs/base';
import { recordValue, type DnsRecord } from '../../../catalog/actions/record.ts';
import type { Warning } from '../../procedure.ts';
import type { RecordChange } from './records.ts';

/** A kind of TXT record of which a name may have only one. */
interface Policy {
  label: string;
  is: (record: DnsRecord) => boolean;
  /** What happens when a name has two records of this kind. */
  effect: Phrase;
  /** The DNS label under which mail servers look for the record, such as `_dmarc`. */
  home?: string;
}

function version(tag: string): Policy['is'] {
  const start = new RegExp(String.raw`^[\s"]*v\s*=\s*${tag}\b`, 'i');
  return (record) => record.type === 'TXT' && start.test(recordValue(record));
}

export const isSpf = version('spf1');

/** Recognizes a DKIM record by its name as well as its value, because a DKIM key need not start with its version. */
const isDkim: Policy['is'] = (record) =>
  (record.type === 'TXT' && record.name.includes('._domainkey.')) || version('DKIM1')(record);

const IGNORED = { en: 'mail servers apply none of them', ko: '메일 서버가 어느 것도 적용하지 않습니다' };

const POLICIES: Policy[] = [
  { label: 'SPF', is: isSpf, effect: { en: 'all its mail fails the check', ko: '모든 메일이 검증에 실패합니다' } },
  {
    label: 'DKIM',
    home: '_domainkey',
    is: isDkim,
    effect: { en: 'signatures may fail', ko: '서명 검증이 실패할 수 있습니다' },
  },
  { label: 'DMARC', home: '_dmarc', is: version('DMARC1'), effect: IGNORED },
  { label: 'MTA-STS', home: '_mta-sts', is: version('STSv1'), effect: IGNORED },
  { label: 'TLS-RPT', home: '_smtp._tls', is: version('TLSRPTv1'), effect: IGNORED },
  { label: 'BIMI', home: '_bimi', is: version('BIMI1'), effect: IGNORED },
];

export function secondPolicy({ after, others }: RecordChange): Warning | undefined {
  const policy = POLICIES.find(({ is }) => is(after) && others.some(is));
  return (
    policy && {
      en: `The name already has its ${policy.label} record. With more than one, ${policy.effect.en}. Change the existing record instead.`,
      ko: `이 이름에는 이미 ${policy.label} 레코드가 있습니다. 둘 이상이면 ${policy.effect.ko}. 기존 레코드를 변경해 주세요.`,
      highRisk: true,
    }
  );
}

export function misplacedPolicy({ after }: RecordChange): Warning | undefined {
  const policy = POLICIES.find(({ is, home }) => home && is(after) && !`.${after.name}`.includes(`.${home}.`));
  return (
    policy && {
      en: `Mail servers look for ${policy.label} records under ${policy.home}. At ${after.name} this has no effect, unless a CNAME leads here.`,
      ko: `메일 서버는 ${policy.label} 레코드를 ${policy.home} 이름에서 찾습니다. 이곳을 가리키는 CNAME이 없으면 ${after.name}에서는 효과가 없습니다.`,
    }
  );
}
