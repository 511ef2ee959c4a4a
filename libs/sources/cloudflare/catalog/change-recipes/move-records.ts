// Moves every record from one address or target to another, as when a server is replaced.
import { isIP } from 'node:net';
import { z } from 'zod';
import { canonical, recordName } from '../forms/resources/fetch/records.ts';
import type { ScopedZone } from '../forms/scope.ts';
import { scanZones } from '../kit/scan.ts';
import { HostName } from '../names.ts';
import { askBack, changeRecipe, type Planner } from './define.ts';
import { findRecords, hasContent, type FoundRecord } from './records.ts';
import { ChangeScope, noteLeftOut, nothingToChange, scopedZones } from './targets.ts';

const Target = z
  .string()
  .trim()
  .pipe(z.union([z.ipv4(), z.ipv6(), HostName], 'Expected one IP address or host name'))
  .transform(canonical);

/** Why a record that has the old value keeps it. */
const REASONS = {
  mentions: { en: 'these only mention it, as SPF does', ko: 'SPF처럼 값 안에서 언급만 하는 레코드입니다' },
  managed: {
    en: 'another product or DNS provider manages these',
    ko: '다른 제품이나 DNS 제공자가 관리하는 레코드입니다',
  },
  doubled: {
    en: 'these names have the new value too, and opsgate never deletes a record',
    ko: '새 값의 레코드가 이미 있고, opsgate는 레코드를 삭제하지 않습니다',
  },
};

type Candidate = FoundRecord & { stays: keyof typeof REASONS | undefined };

export const moveRecords = changeRecipe({
  name: 'dns.move',
  example: {
    en: 'move every record from 192.0.2.10 to 203.0.113.10',
    ko: '192.0.2.10 쓰는 레코드 전부 203.0.113.10으로 바꿔줘',
  },
  params: z.strictObject({ from: Target, to: Target, scope: ChangeScope.default('all') }),
  async plan(planner, { from, to, scope }) {
    if (isIP(from) !== isIP(to)) {
      throw askBack(
        `${from} and ${to} need records of different types, and an edit keeps a record's type. Give two IPv4 addresses, two IPv6 addresses or two host names.`,
        `${from}, ${to} 두 값은 레코드 타입이 서로 다른데, 타입은 바꿀 수 없습니다. 둘 다 IPv4 주소, IPv6 주소 또는 호스트 이름이어야 합니다.`,
      );
    }
    const zones = await scopedZones(planner, scope);
    const { rows } = await scanZones(planner.api, { zones, host: null }, (zone, { bulk }) =>
      findCandidates(planner, zone, { from, to }, bulk),
    );
    for (const [reason, why] of Object.entries(REASONS)) {
      const left = rows.filter(({ stays }) => stays === reason).map(({ type, name }) => `${type} ${name}`);
      noteLeftOut(planner, left, why);
    }
    const moving = rows.filter(({ stays }) => !stays);
    if (moving.length === 0) {
      throw nothingToChange({
        en: `No DNS record that I can edit points at ${from}`,
        ko: `${from} 값을 가리키는 레코드 중 수정할 수 있는 것이 없습니다`,
      });
    }
    planner.api.run.notice({
      en: `Only DNS records move. A load balancer, a rule or a Worker may still use ${from}.`,
      ko: `DNS 레코드만 옮깁니다. 로드 밸런서, 규칙, Worker는 ${from} 값을 계속 쓸 수 있습니다.`,
    });
    return Promise.all(moving.map(({ path }) => planner.patch(path, { content: to })));
  },
});

async function findCandidates(
  planner: Planner,
  zone: ScopedZone,
  { from, to }: { from: string; to: string },
  bulk: boolean,
): Promise<Candidate[]> {
  const pointsAt = (record: FoundRecord, value: string): boolean => record.type !== 'TXT' && hasContent(record, value);
  // Cloudflare's search for 192.0.2.1 also finds 192.0.2.10.
  const mention = new RegExp(`(?<![\\w.-])${RegExp.escape(from)}(?![\\w-]|\\.\\w)`, 'i');
  const found = (await findRecords(planner, zone, { 'content.contains': from }, bulk)).filter(
    (record) => mention.test(record.content) && (zone.hosts.length === 0 || zone.hosts.includes(recordName(record))),
  );
  if (found.length === 0) return [];

  const moved = await findRecords(planner, zone, { 'content.exact': to }, bulk);
  const taken = new Set(moved.map(({ type, name }) => `${type} ${name}`));
  function whyStays(record: FoundRecord): Candidate['stays'] {
    if (!pointsAt(record, from)) return 'mentions';
    if (record.isManaged || zone.secondary) return 'managed';
    return taken.has(`${record.type} ${record.name}`) ? 'doubled' : undefined;
  }
  return found.map((record) => ({ ...record, stays: whyStays(record) }));
}
