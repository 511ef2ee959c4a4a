import { counted } from '#libs/language';
import { purgeUrls, urlsPerPurge } from '../../catalog/actions/purge.ts';
import { cannot, defineProcedure } from '../procedure.ts';
import { requireWithin } from '../site.ts';

export const purge = defineProcedure({
  action: purgeUrls,
  async examine(site, { zoneId, purge: body }) {
    const zone = await site.zone(zoneId);
    const { length } = body.files;
    // Cloudflare answers that it purged a URL of another zone, and purges nothing.
    for (const file of body.files) requireWithin(new URL(typeof file === 'string' ? file : file.url).hostname, zone);
    const most = urlsPerPurge(zone.plan);
    if (length > most) {
      throw cannot(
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
      warnings: [],
      irreversible: {
        en: 'The cached copies are gone, and the next request for each goes to the origin.',
        ko: '캐시된 사본이 사라지고, 각 URL의 다음 요청은 오리진으로 전달됩니다.',
      },
      write: { method: 'post', path: `/zones/${zoneId}/purge_cache`, body },
      state: {},
    };
  },
});
