import type { Recipe } from '#libs/source';
import type { CloudflareApi } from '../catalog/api.ts';
import { cacheSavings } from './cache-savings.ts';
import { dnsCount, dnsList } from './dns-records.ts';
import { sslMode } from './ssl-mode.ts';
import { trafficErrorsByHost, trafficStatusCodes, trafficTopCountries, trafficTopPaths } from './traffic-rankings.ts';
import { zoneSettings, zonesList, zoneStatus } from './zones.ts';

export const recipes: Recipe<CloudflareApi>[] = [
  zonesList,
  zoneStatus,
  zoneSettings,
  dnsList,
  dnsCount,
  sslMode,
  cacheSavings,
  trafficTopCountries,
  trafficTopPaths,
  trafficErrorsByHost,
  trafficStatusCodes,
];
