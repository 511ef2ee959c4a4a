// Gives all the DNS records of a zone as a file that an import reads.
import { z } from 'zod';
import { counted } from '#libs/base';
import { formatCount } from '#libs/messages';
import { parseParams, type ExportRecipe } from '#libs/sources/kit';
import type { DnsRecord } from '../actions/record.ts';
import type { CloudflareApi } from '../api.ts';
import { Name, resolveScope } from '../kit/scope.ts';
import { listed } from '../kit/wording.ts';
import { MASK } from '../mask.ts';
import { toBind, toTable } from './write.ts';
import { readZoneRecords } from './zone-records.ts';

const name = 'dns.export';
const params = z.strictObject({ zone: Name.optional(), format: z.enum(['bind', 'csv']).default('bind') });

export const dnsExport: ExportRecipe<CloudflareApi> = {
  name,
  example: { en: 'export example.com as BIND', ko: 'example.com 존 파일로 뽑아줘' },
  async answer(api, given, { language }) {
    const { format, ...scope } = parseParams({ name, params }, given);
    const [zone = await api.zone('')] = (await resolveScope(api, scope, { hosts: 'zone' })).zones;
    const records = await readZoneRecords(api, zone);
    noteLosses(api, records);
    const headline = {
      en: `${zone.name} as ${format === 'csv' ? 'CSV' : 'a BIND zone file'}: ${counted(records.length, 'record')}.`,
      ko: `${zone.name} 존의 레코드 ${formatCount(records.length)}개를 ${format === 'csv' ? 'CSV' : 'BIND 존 파일'}로 내보냈습니다.`,
    }[language];
    const tables = [toTable(records)];
    const file = { name: `${zone.name}.zone`, content: toBind(records, zone.name) };
    return {
      data: { zone: zone.name, format, total: records.length },
      isExport: true,
      answer: format === 'csv' ? { headline, tables } : { headline, file, exported: tables },
    };
  },
};

function noteLosses({ run }: CloudflareApi, records: DnsRecord[]): void {
  const names = (has: (record: DnsRecord) => unknown): string[] => records.filter(has).map((one) => one.name);
  const masked = names(({ comment }) => comment?.includes(MASK));
  const special = names(
    ({ private_routing, settings }) => private_routing ?? settings?.ipv4_only ?? settings?.ipv6_only,
  );
  if (masked.length > 0) {
    const { en, ko } = listed(masked);
    run.notice({
      en: `A secret in the comment of these records is shown as ${MASK}, and an import leaves such a comment out: ${en}.`,
      ko: `다음 레코드의 코멘트에 있는 비밀 값은 ${MASK} 표시로 가렸으며, 가져올 때 이런 코멘트는 빠집니다: ${ko}`,
    });
  }
  if (special.length > 0) {
    const { en, ko } = listed(special);
    run.notice({
      en: `A file cannot hold the private routing, IPv4-only or IPv6-only setting of these records: ${en}.`,
      ko: `다음 레코드의 사설 라우팅, IPv4 전용, IPv6 전용 설정은 파일에 담을 수 없습니다: ${ko}`,
    });
  }
}
