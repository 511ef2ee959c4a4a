import type { Account } from '../account/account.ts';
import { originAddresses } from '../account/records.ts';
import type { Zone } from '../account/zones.ts';
import type { Life, Scenario } from '../incidents/scenario.ts';
import { applyScenario } from '../incidents/traffic.ts';
import { DAY, HOUR, MINUTE, SECOND, floorTo } from '../../synthetic/time.ts';
import { STORIES } from './stories.ts';

/** A calm life, whose hosts and origins are those of the zone's DNS records. */
function usualLife(zone: Zone): Life {
  const { web, api } = originAddresses(zone);
  return {
    requestsPerMinute: zone.requestsPerHour / 60,
    sampleInterval: 1,
    peakHour: 12,
    rhythmDepth: 0.35,
    drift: 0.05,
    noise: 0.06,
    errorRate: 0.006,
    probeRate: 0.02,
    originMs: 180,
    originSpread: 0.6,
    arrivalMs: 30 * SECOND,
    origins: {
      '': [web],
      'www.': [web],
      'static.': [web],
      'api.': [api],
      ...(zone.role === 'com' && { 'app.': [web] }),
    },
  };
}

/**
 * Plants the stories in the hours before `now`, in those of their zones that the account has, and returns them. Calling
 * it again moves them, with the changes that led to them.
 */
export function plantStories(account: Account, now: number): Scenario[] {
  const minutesAgo = (minutes: number): number => floorTo(now, MINUTE) - minutes * MINUTE;
  // Questions about the whole fleet read these zones too, so only the hours around the stories have many rows.
  const thinning = [
    { before: floorTo(now, DAY) - 8 * DAY, rowsPerMinute: 2 },
    { before: floorTo(now, HOUR) - 6 * HOUR, rowsPerMinute: 6 },
  ];
  return account.zones.flatMap((zone) => {
    const plot = STORIES.get(zone.index)?.(account, zone, minutesAgo);
    if (plot === undefined) return [];
    const life = { ...usualLife(zone), ...plot.life };
    const scenario = { ...plot, seed: `story ${zone.index}`, zone: zone.name, life, thinning };
    applyScenario(account, scenario);
    return [scenario];
  });
}
