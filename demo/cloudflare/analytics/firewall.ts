import { seededRuleId } from '../account/rulesets.ts';
import type { Zone } from '../account/zones.ts';
import { seededId } from '../../synthetic/random.ts';
import { SECOND } from '../../synthetic/time.ts';
import type { Window } from './timeline.ts';
import type { TrafficRow } from './traffic-row.ts';
import { trafficRows } from './traffic.ts';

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
/** The rule that each source of events has, except custom rules. */
const RULES: Record<string, string> = {
  firewallManaged: MANAGED,
  ratelimit: 'limit-login-attempts',
  l7ddos: 'HTTP requests from known botnet',
};

/** A visitor who solves a challenge sends the request again, and that is logged with an action of its own. */
function isSolved({ securityAction, time }: TrafficRow): boolean {
  return securityAction === 'managed_challenge' && Math.floor(time / SECOND) % 7 === 0;
}

/**
 * Returns the requests on which a firewall rule acted, oldest first. The raw dataset shows each row as one event, and
 * the grouped dataset adds up the rows' `count`.
 */
export function firewallRows(zone: Zone, window: Window): FirewallRow[] {
  return trafficRows(zone, window)
    .filter(({ securityAction }) => securityAction !== 'unknown')
    .map((row) => {
      const customRule = row.securityAction === 'block' ? 'block-admin-probes' : 'challenge-login';
      const builtIn = RULES[row.securitySource];
      const description = row.stoppedBy?.description ?? builtIn ?? customRule;
      return {
        ...row,
        action: isSolved(row) ? 'managed_challenge_non_interactive_solved' : row.securityAction,
        source: row.securitySource,
        kind: 'firewall',
        description,
        ruleId: row.stoppedBy?.id ?? seededRuleId(zone, description),
        rulesetId: builtIn ? seededId(builtIn) : seededId(zone.id, 'http_request_firewall_custom'),
        rayName: seededId(zone.id, row.time).slice(16),
        edgeColoName: row.coloCode,
      };
    });
}
