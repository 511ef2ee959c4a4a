// The switches of a zone that are no settings to Cloudflare, and have routes of their own.
import { z } from 'zod';
import type { Words } from '#libs/forms';
import { parse, Text } from '../../kit/parse.ts';
import type { SiteField } from './site.ts';

/** Declares a switch that is read from a route below the zone's path. */
function switchAt(route: string, isOn: z.ZodType<boolean>, words: Words): SiteField {
  return {
    ...words,
    type: 'flag',
    calls: true,
    needs: route.replaceAll('/', '_'),
    async read(site, api) {
      const { zone, options } = site;
      return parse(isOn, await site.once(route, () => api.get(zone.account, `/zones/${zone.id}/${route}`, options)));
    },
  };
}

const Switch = z.object({ value: z.string() }).transform(({ value }) => value === 'on');
const Enabled = z.object({ enabled: z.boolean() }).transform(({ enabled }) => enabled);

/** The Free plan has one switch. Paid plans have Super Bot Fight Mode, with an action for each kind of bot. */
const FightsBots = z
  .object({ fight_mode: z.boolean().nullish(), sbfm_definitely_automated: Text, sbfm_likely_automated: Text })
  .transform(
    ({ fight_mode, ...actions }) =>
      fight_mode === true || Object.values(actions).some((action) => action && action !== 'allow'),
  );

const BlocksAiBots = z
  .object({ ai_bots_protection: z.string() })
  .transform(({ ai_bots_protection }) => ai_bots_protection !== 'disabled');

export const productSwitches: Record<string, SiteField> = {
  botFightMode: switchAt('bot_management', FightsBots, {
    en: 'Bot Fight Mode, (super|) bot fight (mode|), ^BFM, ^SBFM',
    ko: '봇 파이트 모드, (슈퍼|) 봇 파이트 (모드|), 봇 차단 모드',
  }),
  blockAiBots: switchAt('bot_management', BlocksAiBots, {
    en: `AI bot blocking, AI (crawler|scraper) blocking, block AI (bots|crawlers) setting, AI bot protection,
      AI bot block setting`,
    ko: 'AI 봇 차단 기능, AI (봇|크롤러) 차단 (기능|설정|옵션), AI (봇|크롤러) 차단',
  }),
  universalSsl: switchAt('ssl/universal/settings', Enabled, {
    en: 'Universal SSL setting, Universal SSL',
    ko: '유니버설 SSL 설정, (유니버설|유니버셜) SSL',
  }),
  tieredCache: switchAt('argo/tiered_caching', Switch, {
    en: 'Tiered Cache, (Argo|) tiered (cache|caching)',
    ko: '계층형 캐시, (티어드|계층) (캐시|캐싱)',
  }),
  smartTieredCache: switchAt('cache/tiered_cache_smart_topology_enable', Switch, {
    en: 'Smart Tiered Cache, smart tiered (caching|cache topology)',
    ko: '스마트 계층형 캐시, 스마트 티어드 (캐시|캐싱)',
  }),
  cacheReserve: switchAt('cache/cache_reserve', Switch, { en: 'Cache Reserve', ko: '캐시 리저브' }),
};
