// The changes that opsgate can make in Cloudflare, and the API routes through which a program asks for each.
import type { Changes } from '#libs/sources/kit';
import { changeKnowledge } from '../knowledge/changes.ts';
import { requireUnprotected, reviewReach } from '../policy.ts';
import { changeRecipes } from './change-recipes.ts';
import type { WriteRoute } from './definition.ts';
import { createRecord, dnsRoutes, updateRecord } from './dns.ts';
import { purgeRoute, purgeUrls } from './purge.ts';
import { createBucket, r2Routes, setCustomDomain } from './r2.ts';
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
