import { z } from 'zod';
import type { Planned } from '#libs/sources/kit';
import { defined, integer } from '../actions/definition.ts';
import { AUTOMATIC_TTL, RecordType, Ttl } from '../actions/record.ts';
import { DnsName, isWithin } from '../names.ts';
import { askBack, changeRecipe } from './define.ts';

const MAX_CONTENTS = 10;

export const createRecord = changeRecipe({
  name: 'dns.create',
  example: {
    en: 'add an A record status.example.com 203.0.113.80',
    ko: 'status.example.com A 레코드 203.0.113.80 추가해줘',
  },
  params: z.strictObject({
    name: DnsName,
    type: RecordType,
    /** A list makes one record of each, as a delegation to several name servers needs. */
    content: z.union([z.string(), z.array(z.string()).min(1).max(MAX_CONTENTS)]),
    zone: z.string().optional(),
    proxied: z.boolean().optional(),
    ttl: Ttl.optional(),
    priority: integer(0, 65_535).optional(),
  }),
  async plan(planner, { zone: named, content, ...record }) {
    const contents = [content].flat();
    // The record's own name picks the zone. If a child zone's record went in the parent, no resolver would find it.
    const zone = await planner.zone(record.name);
    const meant = named === undefined ? zone : await planner.zone(named);
    if (!isWithin(record.name, meant.name)) {
      throw askBack(
        `${record.name} is not in the zone ${meant.name}. Which name do you mean?`,
        `${record.name} 이름은 ${meant.name} 존에 속하지 않습니다. 어떤 이름으로 추가할까요?`,
      );
    }
    if (record.type === 'MX' && record.priority === undefined && !contents.every((each) => /^\s*\d+\s/.test(each))) {
      throw askBack(
        'Which priority should the MX record have? 10 is usual.',
        'MX 레코드의 우선순위를 알려 주세요. 보통 10을 씁니다.',
      );
    }
    if (record.proxied && (record.ttl ?? AUTOMATIC_TTL) !== AUTOMATIC_TTL) {
      throw askBack(
        `A proxied record always has an automatic TTL. Should ${record.name} be proxied, or DNS only with a TTL of ${record.ttl}?`,
        `프록시를 쓰는 레코드는 TTL이 항상 자동입니다. ${record.name} 레코드를 프록시로 추가할까요, TTL ${record.ttl}의 DNS 전용으로 추가할까요?`,
      );
    }
    const planned: Planned[] = [];
    for (const each of contents)
      planned.push(await planner.post(`/zones/${zone.id}/dns_records`, defined({ ...record, content: each })));
    return planned;
  },
});
