import type { Catalog } from '#libs/sources/kit';
import type { WriteRoute } from './definition.ts';
import { createRecord, dnsRoutes, updateRecord } from './dns.ts';
import { changeKnowledge } from './knowledge.ts';
import { purgeRoute, purgeUrls } from './purge.ts';
import { createBucket, r2Routes, setCustomDomain } from './r2.ts';
import { changeRecipes } from './recipes.ts';
import { ruleRoutes, updateCacheRules, updateRedirects, updateWafRules } from './rules.ts';
import { createZone, setSslMode, zoneRoutes } from './zone.ts';

export const changes: NonNullable<Catalog['changes']> = {
  actions: [
    createZone,
    createBucket,
    setCustomDomain,
    createRecord,
    updateCacheRules,
    purgeUrls,
    updateRecord,
    setSslMode,
    updateRedirects,
    updateWafRules,
  ],
  recipes: changeRecipes,
  knowledge: changeKnowledge,
};

export const writeRoutes: WriteRoute[] = [...zoneRoutes, ...r2Routes, ...dnsRoutes, purgeRoute, ...ruleRoutes];
