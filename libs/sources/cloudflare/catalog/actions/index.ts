import type { Changes } from '#libs/sources/kit';
import { requireUnprotected, reviewReach } from '../zone-policy.ts';
import type { WriteRoute } from './definition.ts';
import { createRecord, dnsRoutes, updateRecord } from './dns.ts';
import { changeKnowledge } from './knowledge.ts';
import { purgeRoute, purgeUrls } from './purge.ts';
import { createBucket, r2Routes, setCustomDomain } from './r2.ts';
import { changeRecipes } from './recipes.ts';
import { ruleRoutes, updateCacheRules, updateRedirects, updateWafRules } from './rules.ts';
import { createZone, setSslMode, zoneRoutes } from './zone.ts';

export const changes: Changes = {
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
  requireAllowed: requireUnprotected,
  review: reviewReach,
};

export const writeRoutes: WriteRoute[] = [...zoneRoutes, ...r2Routes, ...dnsRoutes, purgeRoute, ...ruleRoutes];
