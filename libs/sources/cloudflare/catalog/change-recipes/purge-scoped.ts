// Purges by cache tag or by path prefix.
import { z } from 'zod';
import type { Planned } from '#libs/sources/kit';
import { ITEMS_PER_PURGE, Prefix, refuseWholeHosts, Tag } from '../actions/purge-scoped.ts';
import { changeRecipe } from './define.ts';
import { byServingZone, inBatches } from './purge.ts';
import { ChangeScope, wholeZones } from './targets.ts';

const MAX_ITEMS = 2_000;

export const purgeScoped = changeRecipe({
  name: 'cache.purgeScoped',
  example: { en: 'purge everything under static.example.com/img/', ko: 'static.example.com/img/ 밑으로 전부 퍼지해줘' },
  params: z
    .strictObject({
      tags: z.array(Tag).min(1).max(MAX_ITEMS).optional(),
      prefixes: z.array(z.string()).min(1).max(MAX_ITEMS).optional(),
      /** Where the tags are. A prefix names its own host. */
      scope: ChangeScope.optional(),
    })
    .refine(({ tags, prefixes }) => tags ?? prefixes, 'Give a tag or a prefix'),
  async plan(planner, { tags, prefixes = [], scope }) {
    refuseWholeHosts(prefixes);
    const planned: Planned[] = [];
    async function purge(zoneId: string, kind: 'tags' | 'prefixes', items: string[]): Promise<void> {
      for (const batch of inBatches(items, ITEMS_PER_PURGE))
        planned.push(await planner.post(`/zones/${zoneId}/purge_cache`, { [kind]: batch }));
    }
    if (tags) for (const { id } of await wholeZones(planner, scope)) await purge(id, 'tags', tags);
    const exact = prefixes.map((prefix) => Prefix.safeParse(prefix).data ?? prefix);
    for (const { zone, items } of await byServingZone(planner, exact)) await purge(zone.id, 'prefixes', items);
    return planned;
  },
});
