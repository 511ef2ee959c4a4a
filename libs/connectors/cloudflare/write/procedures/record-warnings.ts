import type { Phrase } from '#libs/language';
import { answerOf, type DnsRecord } from '../../catalog/actions/record.ts';
import type { Earlier, Warning } from '../procedure.ts';
import type { Site, ZoneFacts } from '../site.ts';
import { lineOf, recordsNamed } from './records.ts';

const MAX_LISTED = 8;

const isSpf = (record: DnsRecord): boolean => record.type === 'TXT' && /^[\s"]*v=spf1\b/i.test(answerOf(record));

const STAKES: Record<string, Phrase> = {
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

export function stakesOf(record: DnsRecord): Warning | undefined {
  const stakes = STAKES[isSpf(record) ? 'SPF' : record.type];
  return stakes && { ...stakes, highRisk: true };
}

export function exposure({ proxied, content }: DnsRecord): Warning | false {
  return (
    proxied === false && {
      en: `It is not proxied, so anyone can look up ${content} and reach it without passing Cloudflare.`,
      ko: `프록시를 쓰지 않으므로 ${content} 주소가 공개되고, 누구나 Cloudflare를 거치지 않고 접근할 수 있습니다.`,
    }
  );
}

export function beside({ name, type }: DnsRecord, others: DnsRecord[]): Warning | false {
  const linesOf = (isSameType: boolean): string[] =>
    others
      .filter((other) => (other.type === type) === isSameType)
      .map(lineOf)
      .sort();
  const more = others.length > MAX_LISTED ? ` (+${others.length - MAX_LISTED})` : '';
  const list = [...linesOf(true), ...linesOf(false)].slice(0, MAX_LISTED).join(', ') + more;
  return (
    others.length > 0 && {
      en: `This replaces nothing. It is added beside what ${name} already has: ${list}.`,
      ko: `기존 레코드를 대체하지 않고 ${name}의 다음 레코드와 나란히 추가됩니다: ${list}`,
    }
  );
}

/** The first record of a name, whatever its type, stops a wildcard from answering for that name. */
export async function shadowing(
  site: Site,
  zone: ZoneFacts,
  name: string,
  earlier: Earlier,
): Promise<Warning | undefined> {
  for (let rest = name; rest.length > zone.name.length;) {
    rest = rest.slice(rest.indexOf('.') + 1);
    const wildcard = `*.${rest}`;
    if (wildcard === name || (await recordsNamed(site.recent(), zone.id, wildcard, earlier)).length === 0) continue;
    return {
      en: `The wildcard ${wildcard} covers ${name} today. With this change it stops answering for that name, for every record type.`,
      ko: `지금은 와일드카드 ${wildcard} 레코드가 ${name}에 응답합니다. 이 변경 뒤에는 어떤 레코드 타입으로도 이 이름에 응답하지 않습니다.`,
      highRisk: true,
    };
  }
  return undefined;
}
