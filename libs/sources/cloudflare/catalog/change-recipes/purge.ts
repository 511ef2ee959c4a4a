import { z } from 'zod';
import { clip } from '#libs/base';
import type { Planned } from '#libs/sources/kit';
import { PurgedUrl, refuseWildcards, urlsPerPurge } from '../actions/purge.ts';
import type { Zone } from '../api.ts';
import { isWithin } from '../names.ts';
import { askBack, changeRecipe, type Planner } from './define.ts';

const MAX_URLS = 2_000;

export const purge = changeRecipe({
  name: 'cache.purge',
  example: { en: 'purge https://example.com/robots.txt', ko: 'https://example.com/robots.txt 캐시 퍼지해줘' },
  params: z.strictObject({ urls: z.array(z.string()).min(1).max(MAX_URLS) }),
  async plan(planner, { urls }) {
    refuseWildcards(urls);
    const byZone = new Map<string, { zone: Zone; files: string[] }>();
    for (const url of new Set(urls.map(exactUrl))) {
      const zone = await servingZone(planner, url);
      const group = byZone.get(zone.id) ?? { zone, files: [] };
      byZone.set(zone.id, group);
      group.files.push(url);
    }
    const planned: Planned[] = [];
    for (const { zone, files } of byZone.values()) {
      while (files.length > 0) {
        planned.push(
          await planner.post(`/zones/${zone.id}/purge_cache`, { files: files.splice(0, urlsPerPurge(zone.plan)) }),
        );
      }
    }
    return planned;
  },
});

/**
 * Finds the zone that serves a URL. Until a child zone is active, its parent serves its hosts and holds their cache.
 */
async function servingZone(planner: Planner, url: string): Promise<Zone> {
  const nearest = await planner.zone(url);
  if (nearest.active) return nearest;
  const parents = (await planner.directory()).filter(({ name, active }) => active && isWithin(nearest.name, name));
  return parents.sort((a, b) => b.name.length - a.name.length)[0] ?? nearest;
}

function exactUrl(text: string): string {
  const url = PurgedUrl.safeParse(text).data;
  if (url) return url;
  const shown = clip(text, 100);
  throw askBack(
    `Which URL is "${shown}"? Give it in full, such as https://example.com/app.js.`,
    `"${shown}"의 전체 URL을 알려 주세요. 예: https://example.com/app.js`,
  );
}
