// The changes that opsgate can make in Cloudflare, and the API routes through which a program asks for each.
import type { ActionDefinition, WriteRoute } from './definition.ts';
import { createRecord, dnsRoutes, updateRecord } from './dns.ts';
import { blockVisitors, limitRate } from './firewall.ts';
import { purgeScoped } from './purge-scoped.ts';
import { purgeRoute, purgeUrls } from './purge.ts';
import { createBucket, r2Routes, setCustomDomain } from './r2.ts';
import { ruleRoutes, updateCacheRules, updateRedirects, updateWafRules } from './rules.ts';
import { setSetting, setSslMode, settingRoutes } from './setting.ts';
import { developmentMode, modeRoutes, underAttack } from './zone-modes.ts';
import { createZone, zoneRoutes } from './zone.ts';

export const actions: ActionDefinition[] = [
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
  setSetting,
  purgeScoped,
  blockVisitors,
  limitRate,
  underAttack,
  developmentMode,
];

export const writeRoutes: WriteRoute[] = [
  ...zoneRoutes,
  ...settingRoutes,
  ...modeRoutes,
  ...r2Routes,
  ...dnsRoutes,
  purgeRoute,
  ...ruleRoutes,
];
