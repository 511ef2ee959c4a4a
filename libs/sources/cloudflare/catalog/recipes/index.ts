// Ready-made answers to common questions. Those that a form can express are presets of that form (preset.ts).
import type { Recipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { auditRecent } from './audit.ts';
import { cacheSavings } from './cache-savings.ts';
import { sslCertificates, sslExpiring } from './certificates.ts';
import { dnsAnalytics } from './dns-analytics.ts';
import { dnsCount, dnsList, dnsPointingAt } from './dns-records.ts';
import { dnsLookup } from './dns-lookup.ts';
import { r2Buckets, r2Domains } from './r2-buckets.ts';
import { r2Operations, r2Storage } from './r2-usage.ts';
import { cacheRules, rulesList } from './rules.ts';
import { shadowMcp } from './shadow-mcp.ts';
import { sslMode } from './ssl-mode.ts';
import {
  trafficErrorsByHost,
  trafficOverTime,
  trafficStatusCodes,
  trafficTopCountries,
  trafficTopPaths,
  trafficTopZones,
  trafficTotal,
} from './traffic.ts';
import { wafEvents, wafTopIps } from './waf.ts';
import { zoneOverview } from './zone-overview.ts';
import { zoneSettings, zonesList, zoneStatus } from './zones.ts';

export const recipes: Recipe<CloudflareApi>[] = [
  zonesList,
  zoneStatus,
  zoneSettings,
  zoneOverview,
  dnsList,
  dnsCount,
  dnsLookup,
  dnsPointingAt,
  dnsAnalytics,
  sslMode,
  sslCertificates,
  sslExpiring,
  cacheSavings,
  cacheRules,
  rulesList,
  r2Buckets,
  r2Storage,
  r2Operations,
  r2Domains,
  trafficTotal,
  trafficTopZones,
  trafficOverTime,
  trafficTopCountries,
  trafficTopPaths,
  trafficErrorsByHost,
  trafficStatusCodes,
  wafEvents,
  wafTopIps,
  auditRecent,
  shadowMcp,
];
