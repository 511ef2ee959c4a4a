import { domainToUnicode } from 'node:url';
import { counted } from '#libs/base';
import { purgeUrls, urlsPerPurge } from '../../catalog/actions/purge.ts';
import { purgeScoped } from '../../catalog/actions/purge-scoped.ts';
import { isWithin } from '../../catalog/names.ts';
import { isBelowEnterprise, requireWithin, ZoneFacts, type LiveState } from '../live-state.ts';
import { defineProcedure, impossibleChange, type Warning } from '../procedure.ts';
import { notProxying } from '../zone-warnings.ts';
import { unproxiedHosts } from './dns/proxying.ts';

const GONE = {
  en: 'The cached copies are gone, and the next request for each goes to the origin.',
  ko: '캐시된 사본이 사라지고, 각 URL의 다음 요청은 오리진으로 전달됩니다.',
};

export const purge = defineProcedure({
  action: purgeUrls,
  async examine(live, { zoneId, purge: body }, earlier) {
    const zone = await live.zone(zoneId);
    const urls = body.files.map((file) => (typeof file === 'string' ? file : file.url));
    const { length } = urls;
    const hosts = urls.map((url) => new URL(url).hostname);
    await requireServedBy(live, zone, hosts);
    const most = urlsPerPurge(zone.plan ?? '');
    if (length > most && isBelowEnterprise(zone)) {
      throw impossibleChange(
        `The plan of ${zone.name} purges ${most} URLs a call. Split the list.`,
        `${zone.name} 존의 플랜은 한 번에 URL ${most}개까지 퍼지할 수 있습니다. 목록을 나누어 주세요.`,
      );
    }
    return {
      title: {
        en: `Purge ${counted(length, 'URL')} from the cache of ${zone.name}`,
        ko: `${zone.name} 캐시에서 URL ${length}개 퍼지`,
      },
      zone: zone.name,
      before: null,
      after: body,
      warnings: [
        notProxying(zone) ?? (await unproxiedHosts({ live, zone, earlier }, hosts)),
        otherSpelling(urls),
        folderAlone(urls),
      ],
      irreversible: GONE,
      write: { method: 'post', path: `/zones/${zoneId}/purge_cache`, body },
      state: {},
    };
  },
});

export const purgeByScope = defineProcedure({
  action: purgeScoped,
  async examine(live, { zoneId, purge: body }, earlier) {
    const zone = await live.zone(zoneId);
    const { tags, prefixes = [] } = body;
    const hosts = prefixes.map((prefix) => prefix.slice(0, prefix.indexOf('/')));
    await requireServedBy(live, zone, hosts);
    const what = tags
      ? { en: counted(tags.length, 'tag'), ko: `태그 ${tags.length}개` }
      : { en: `everything under ${counted(prefixes.length, 'path')}`, ko: `경로 ${prefixes.length}개의 하위 전체` };
    return {
      title: { en: `Purge ${what.en} from the cache of ${zone.name}`, ko: `${zone.name} 캐시에서 ${what.ko} 퍼지` },
      zone: zone.name,
      before: null,
      after: body,
      warnings: [
        {
          en: 'Cloudflare does not say how many files this matches. If they are many, the origin gets a burst of requests.',
          ko: '해당하는 파일 수는 Cloudflare가 알려 주지 않습니다. 많으면 오리진에 요청이 한꺼번에 몰립니다.',
        },
        notProxying(zone) ?? (await unproxiedHosts({ live, zone, earlier }, hosts)),
      ],
      irreversible: GONE,
      write: { method: 'post', path: `/zones/${zoneId}/purge_cache`, body },
      state: {},
    };
  },
});

/**
 * Throws unless this zone serves every host. For another zone's URL, Cloudflare reports success but purges nothing. A
 * subdomain can be a separate zone.
 */
async function requireServedBy(live: LiveState, zone: ZoneFacts, hosts: string[]): Promise<void> {
  for (const host of hosts) requireWithin(host, zone);
  if (hosts.every((host) => host === zone.name)) return;
  const query = { name: `ends_with:.${domainToUnicode(zone.name)}`, status: 'active' };
  const children = ZoneFacts.array().parse(await live.recent().list('/zones', { query }));
  for (const { name } of children.filter((child) => child.name.endsWith(`.${zone.name}`))) {
    const host = hosts.find((one) => isWithin(one, name));
    if (host === undefined) continue;
    throw impossibleChange(
      `${host} is served by the zone ${name}, so a purge in ${zone.name} would clear nothing. Purge it in its own zone.`,
      `${host} 호스트는 ${name} 존에서 서비스되므로 ${zone.name} 존에서 퍼지해도 캐시가 지워지지 않습니다. 해당 존에서 퍼지해 주세요.`,
    );
  }
}

function otherSpelling(urls: string[]): Warning | undefined {
  const respelt = urls.map((url) => new URL(url).href).find((href) => !urls.includes(href));
  if (respelt === undefined) return undefined;
  return {
    en: `Browsers ask for ${respelt}, which is spelt differently and may stay cached. Purge that too if you mean it.`,
    ko: `브라우저는 표기가 다른 ${respelt} 주소로 요청하므로 그 캐시는 남을 수 있습니다. 필요하면 이 주소도 퍼지해 주세요.`,
  };
}

function folderAlone(urls: string[]): Warning | undefined {
  const url = urls.map((one) => new URL(one)).find(({ pathname, search }) => /.\/$/.test(pathname) && !search);
  if (url === undefined) return undefined;
  const folder = url.host + url.pathname;
  return {
    en: `This purges the one page at ${folder}, and no file under it. For those, say "purge everything under ${folder}".`,
    ko: `${folder} 페이지 하나만 퍼지하며, 그 아래 파일은 남습니다. 모두 지우려면 "${folder} 밑으로 전부 퍼지해줘"라고 요청하세요.`,
  };
}
