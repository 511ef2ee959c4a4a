// Warnings about whether a name's traffic passes through Cloudflare's proxy.
import { isIp, isPrivate } from '../../../catalog/actions/record.ts';
import { z } from 'zod';
import { isWithin } from '../../../catalog/names.ts';
import { ifPermitted, type LiveState } from '../../live-state.ts';
import type { Memo, Warning, Write, ZoneView } from '../../procedure.ts';
import { readCoverage } from './name-coverage.ts';
import { named, readRecords, readRows, recordLine, RecordRow, shortList, type RecordChange } from './records.ts';

const MAX_ALIASES = 5;
/** The most hosts to check for proxying. Each host costs a read. */
const MAX_HOSTS_CHECKED = 10;

const Addressed = z.object(RecordRow.pick({ type: true, name: true, content: true, proxied: true }).shape);

/** Whether this zone proxies a host's visitors, through the host's own records, a wildcard, or its CNAME's target. */
async function isProxied(view: ZoneView, host: string, aliases = 0): Promise<boolean> {
  const { live, zone, earlier } = view;
  if (!isWithin(host, zone.name) || aliases > MAX_ALIASES) return false;
  const [own, { delegation, wildcard }] = await Promise.all([
    readRecords(live.recent(), zone.id, named(host), earlier),
    readCoverage(view, host),
  ]);
  if (delegation.length > 0) return false;
  const records = own.length > 0 ? own : wildcard;
  const target = records.find(({ type }) => type === 'CNAME')?.content;
  return records.some(({ proxied }) => proxied) || (target !== undefined && isProxied(view, target, aliases + 1));
}

/** Warns about hosts that are not proxied. Rules and the cache act only on requests that pass through the proxy. */
export async function unproxiedHosts(view: ZoneView, hosts: string[]): Promise<Warning | false> {
  const checked = [...new Set(hosts)].slice(0, MAX_HOSTS_CHECKED);
  const proxied = await ifPermitted(Promise.all(checked.map((host) => isProxied(view, host))));
  const list = shortList(checked.filter((_, index) => proxied?.[index] === false));
  return (
    list !== '' && {
      en: `This acts only on requests that pass Cloudflare's proxy, and ${view.zone.name} has no proxied DNS record for ${list}.`,
      ko: `이 변경은 Cloudflare 프록시를 거치는 요청에만 적용되는데, ${view.zone.name} 존에는 다음 호스트의 프록시된 DNS 레코드가 없습니다: ${list}`,
    }
  );
}

/**
 * Warns when a name has both proxied and unproxied addresses. Cloudflare proxies all the A and AAAA records of a name
 * as soon as one of them is proxied.
 */
export function mixedProxying({ before, after, others }: RecordChange): Warning | undefined {
  const { name } = after;
  const siblings = isIp(after) ? others.filter(isIp) : [];
  const proxied = siblings.filter((sibling) => sibling.proxied);
  if (proxied.length > 0) {
    const list = shortList(proxied.map(recordLine));
    if (after.proxied) return undefined;
    return {
      en: `"DNS only" has no effect here. Cloudflare proxies a name as a whole, and ${name} has the proxied ${list}.`,
      ko: `"DNS 전용" 설정은 효과가 없습니다. Cloudflare는 이름 단위로 프록시하는데, ${name}에는 프록시된 ${list} 레코드가 있습니다.`,
    };
  }
  if (siblings.length === 0 || Boolean(before?.proxied) === Boolean(after.proxied)) return undefined;
  const list = shortList(siblings.map(recordLine));
  return after.proxied
    ? {
        en: `This proxies all of ${name}, also its DNS-only ${list}. Only web traffic passes the proxy, so mail or SSH to that name stops.`,
        ko: `DNS 전용인 ${list} 레코드까지 ${name} 전체가 프록시됩니다. 프록시는 웹 트래픽만 전달하므로 이 이름으로 가는 메일이나 SSH가 끊깁니다.`,
        highRisk: true,
      }
    : {
        en: `This was the only proxied record of ${name}, so its ${list} will not be proxied either, and anyone can look that up.`,
        ko: `${name}에서 프록시된 레코드는 이것뿐이므로 ${list} 레코드도 프록시되지 않고 주소가 공개됩니다.`,
        highRisk: true,
      };
}

/** Warns when a record that is not proxied makes an origin's address public. */
export async function exposure(view: ZoneView, { before, after, others }: RecordChange): Promise<Warning | false> {
  const { type, name, proxied, content = '' } = after;
  const isNews = before?.proxied !== false || before.content !== content;
  // A name with an underscore, such as the name of a DKIM key, is not a host.
  const isReachable = !/(?:^|\.)_/.test(name) && !isPrivate(after);
  if (proxied !== false || !isNews || !isReachable || others.some((other) => other.proxied)) return false;
  return (
    !(type === 'CNAME' && (await isProxied(view, content))) && {
      en: `It is not proxied, so anyone can look up ${content} and reach it without passing Cloudflare.`,
      ko: `프록시를 쓰지 않으므로 ${content} 주소가 공개되고, 누구나 Cloudflare를 거치지 않고 접근할 수 있습니다.`,
    }
  );
}

/** Warns about how an undo affects the name's other addresses, which may have been added since the original change. */
export async function undoWarnings(
  live: LiveState,
  { zoneId }: { zoneId: string },
  { state }: Memo,
  writes: Write[],
): Promise<Warning[]> {
  const current = Addressed.parse(state);
  const own = writes.at(-1);
  const proxied = own?.body?.proxied === true;
  if (!isIp(current) || proxied === Boolean(current.proxied)) return [];
  const others = (await readRows(live, zoneId, named(current.name))).flatMap((row) => {
    const write = writes.findLast(({ path }) => path.endsWith(`/${row.id}`));
    return write === own || write?.method === 'delete' ? [] : Addressed.parse(write?.body ?? row);
  });
  // The warning that "DNS only" has no effect makes no sense for a record that is being deleted.
  if (own?.method === 'delete' && others.some((other) => other.proxied)) return [];
  const warning = mixedProxying({ before: current, after: { ...current, proxied }, others });
  return warning ? [warning] : [];
}
