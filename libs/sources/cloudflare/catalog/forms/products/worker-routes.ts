// The URL patterns of a zone on which Workers run.
import { z } from 'zod';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { findUrlMentions, mayMatchUrlHost } from '../../expressions/mentions.ts';
import { parse, Text } from '../../kit/parse.ts';
import { zoneField } from '../resources/zone-field.ts';
import { readEachZone } from '../scope.ts';
import { HOST, PATH, type Mentioning } from './mentions.ts';
import { ATTACHED } from './words.ts';

/** A route without a script keeps Workers off its pattern. */
const Route = z.object({ pattern: z.string(), script: Text });

const CUSTOM_DOMAINS = {
  en: 'A Worker can also run on a custom domain, which is not a route. Ask for the custom domains of Workers.',
  ko: '워커는 라우트가 아닌 커스텀 도메인에서도 실행됩니다. 워커의 커스텀 도메인은 따로 조회해 주세요.',
};

export const workerRoutes = defineResource<CloudflareApi, z.infer<typeof Route> & Mentioning & { zone: string }>({
  name: 'workerRoutes',
  en: 'Worker routes, (worker|workers) route, routes (of|for) (the|) worker, ^routes, ^Routes',
  ko: '워커 라우트, 워커 (라우팅|루트), 라우트, worker 라우트',
  topics: ['zone'],
  scope: 'zone',
  key: 'worker',
  keyNames: ['worker'],
  fields: {
    zone: zoneField,
    pattern: { en: 'pattern, URL pattern', ko: '패턴, URL 패턴', match: 'contains', read: ({ pattern }) => pattern },
    worker: { en: 'script, worker', ko: '스크립트, 워커', literals: ['name'], read: ({ script }) => script },
    path: PATH,
    host: HOST,
  },
  columns: ['zone', 'pattern', 'worker'],
  drillDowns: ['worker', 'zone'],
  names: [
    {
      en: `(what|which) workers (are|) (on|running on), worker (is|) (runs|running|sits|sitting) (on|at|for|behind|in front of),
        worker (handles|serves|is handling|is serving|is on|is behind|is in front of),
        workers (attached|bound|mapped|routed) to, workers running on, routed to workers, (routed|mounted) on`,
      ko: `(붙은|붙어 있는|걸린|걸려 있는|연결된|물린|물려 있는|도는|처리하는|타는) 워커,
        (어느|어떤|무슨) 워커 (가|) (타~|돌~|받~|처리하~|붙어 있~)`,
      means: {},
    },
  ],
  filler: ATTACHED,
  examples: [
    { en: 'worker routes on example.com', ko: 'example.com 워커 라우트' },
    { en: 'worker routes on api.example.com', ko: 'api.example.com 워커 라우트' },
    { en: 'worker routes for api-gateway in all zones', ko: '전체 존 api-gateway 워커 라우트' },
    { en: 'worker routes by zone', ko: '존별 워커 라우트' },
  ],
  fetch(api, form) {
    api.run.notice(CUSTOM_DOMAINS);
    return readEachZone(api, form, async (zone, options) =>
      parse(z.array(Route), await api.list(zone.account, `/zones/${zone.id}/workers/routes`, options))
        .filter(({ pattern }) => mayMatchUrlHost(pattern, zone.hosts))
        .map((route) => ({ ...route, mentions: findUrlMentions(route.pattern) })),
    );
  },
});
