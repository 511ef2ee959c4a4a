import { seededRuleId } from '../account/rulesets.ts';
import type { Zone } from '../account/zones.ts';
import { seededId } from '../../synthetic/random.ts';
import type { Window } from './timeline.ts';
import { trafficRows, type TrafficRow } from './traffic.ts';

export interface FirewallRow extends TrafficRow {
  action: string;
  source: string;
  kind: string;
  description: string;
  ruleId: string;
  rulesetId: string;
  rayName: string;
  edgeColoName: string;
}

const MANAGED = 'Cloudflare Managed Ruleset';

/**
 * Returns the requests on which a firewall rule acted, oldest first. The raw dataset shows each row as one event, and
 * the grouped dataset adds up the rows' `count`.
 */
export function firewallRows(zone: Zone, window: Window): FirewallRow[] {
  return trafficRows(zone, window)
    .filter(({ securityAction }) => securityAction !== 'unknown')
    .map((row) => {
      const managed = row.securitySource === 'firewallManaged';
      const customRule = row.securityAction === 'block' ? 'block-admin-probes' : 'challenge-login';
      const description = managed ? MANAGED : customRule;
      return {
        ...row,
        action: row.securityAction,
        source: row.securitySource,
        kind: 'firewall',
        description,
        ruleId: seededRuleId(zone, description),
        rulesetId: managed ? seededId(MANAGED) : seededId(zone.id, 'http_request_firewall_custom'),
        rayName: seededId(zone.id, row.time).slice(16),
        edgeColoName: row.coloCode,
      };
    });
}
