// Recipes for everyday changes, which are planned without a model. `phrasing/orders.ts` maps a request's words to them.
import { z } from 'zod';
import { clip, OpsError } from '#libs/base';
import type { ChangeRecipe, Planned } from '#libs/sources/kit';
import type { Zone } from '../api.ts';
import { DnsName, isWithin } from '../names.ts';
import { defined, integer, type Fields, type Lookup } from './definition.ts';
import { PurgedUrl, refuseWildcards, urlsPerPurge } from './purge.ts';
import { BucketName, bucketsPath } from './r2.ts';
import { AUTOMATIC_TTL, RecordType, Ttl } from './record.ts';

const MAX_URLS = 2_000;

/** The functions that a change recipe can call. `post` adds a step to the plan, just as a program's write does. */
export interface Planner extends Lookup {
  post(path: string, body: Fields): Promise<Planned>;
}

interface Definition<Params> extends Pick<ChangeRecipe, 'name' | 'example'> {
  params: z.ZodType<Params>;
  plan(planner: Planner, params: Params): Promise<Planned[]>;
}

function askBack(en: string, ko: string): OpsError {
  return new OpsError({ en, ko }, { code: 'recipe_params', failure: 'clarify' });
}

function changeRecipe<Params>(definition: Definition<Params>): ChangeRecipe<Planner> {
  return {
    ...definition,
    async plan(planner, given) {
      const params = definition.params.safeParse(given);
      if (params.success) return definition.plan(planner, params.data);
      const faults = z.prettifyError(params.error);
      throw askBack(
        `I cannot plan that as it is written:\n${faults}`,
        `요청한 값으로는 변경할 수 없습니다:\n${faults}`,
      );
    },
  };
}

const createBucket = changeRecipe({
  name: 'r2.create',
  example: { en: 'create an R2 bucket named tmp-uploads', ko: 'tmp-uploads 버킷 생성해줘' },
  params: z.strictObject({ name: BucketName }),
  async plan(planner, bucket) {
    const { id } = await planner.accountById(undefined);
    return [await planner.post(bucketsPath(id), bucket)];
  },
});

const purge = changeRecipe({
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

const createRecord = changeRecipe({
  name: 'dns.create',
  example: {
    en: 'add an A record status.example.com 203.0.113.80',
    ko: 'status.example.com A 레코드 203.0.113.80 추가해줘',
  },
  params: z.strictObject({
    name: DnsName,
    type: RecordType,
    content: z.string(),
    zone: z.string().optional(),
    proxied: z.boolean().optional(),
    ttl: Ttl.optional(),
    priority: integer(0, 65_535).optional(),
  }),
  async plan(planner, { zone: named, ...record }) {
    // The record's own name picks the zone. If a child zone's record went in the parent, no resolver would find it.
    const zone = await planner.zone(record.name);
    const meant = named === undefined ? zone : await planner.zone(named);
    if (!isWithin(record.name, meant.name)) {
      throw askBack(
        `${record.name} is not in the zone ${meant.name}. Which name do you mean?`,
        `${record.name} 이름은 ${meant.name} 존에 속하지 않습니다. 어떤 이름으로 추가할까요?`,
      );
    }
    if (record.type === 'MX' && record.priority === undefined && !/^\s*\d+\s/.test(record.content)) {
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
    return [await planner.post(`/zones/${zone.id}/dns_records`, defined(record))];
  },
});

export const changeRecipes = [createBucket, purge, createRecord];
