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
    const planned: Planned[] = [];
    for (const { zone, items } of await byServingZone(planner, urls.map(exactUrl))) {
      for (const files of inBatches(items, urlsPerPurge(zone.plan)))
        planned.push(await planner.post(`/zones/${zone.id}/purge_cache`, { files }));
    }
    return planned;
  },
});

export function inBatches(items: string[], size: number): string[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Sorts URLs or prefixes by the zone that serves them, and drops repeats. */
export async function byServingZone(planner: Planner, urls: string[]): Promise<{ zone: Zone; items: string[] }[]> {
  const groups = new Map<string, { zone: Zone; items: string[] }>();
  for (const url of new Set(urls)) {
    const zone = await servingZone(planner, url);
    const group = groups.get(zone.id) ?? { zone, items: [] };
    groups.set(zone.id, group);
    group.items.push(url);
  }
  return [...groups.values()];
}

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
