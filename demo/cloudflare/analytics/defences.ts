// Makes a zone's traffic follow the firewall rules and modes that are set through the API, from the moment of each write.
// What the generated rules do is already part of the generated traffic.
import type { Rule } from '../account/rulesets.ts';
import type { Zone } from '../account/zones.ts';
import { MINUTE, SECOND, floorTo } from '../../synthetic/time.ts';
import { ruleTest, type RuleTest } from './rule-test.ts';
import { within, type Window } from './timeline.ts';
import type { TrafficRow } from './traffic-row.ts';

/** The most writes to one zone that are remembered. Traffic from before them is as it was generated. */
const MAX_HISTORY = 500;
/** A client whose bot score is below this cannot pass a challenge. */
const HUMAN_SCORE = 30;
/** A person is challenged once in this many requests, and then carries a clearance. */
const CLEARANCE = 5;

type LiveRule = Pick<Rule, 'id' | 'action' | 'description' | 'ratelimit'> & { matches: RuleTest };

interface Defences {
  since: number;
  custom: LiveRule[];
  rateLimits: LiveRule[];
  underAttack: boolean;
  developmentMode: boolean;
}

const histories = new WeakMap<Zone, Defences[]>();

/** Call it after each write of a zone's rules or settings. */
export function recordDefences(zone: Zone, now: number): void {
  const rulesOf = (wanted: string): LiveRule[] =>
    (zone.rulesets.find(({ kind, phase }) => kind === 'zone' && phase === wanted)?.rules ?? []).flatMap((rule) => {
      const isLive = rule.enabled && rule.action !== 'log' && rule.last_updated !== zone.createdOn;
      const matches = isLive && ruleTest(rule.expression);
      return matches ? { ...rule, matches } : [];
    });
  const isSetTo = (id: string, value: string): boolean =>
    zone.settings[id]?.value === value && zone.settings[id].modified_on !== null;
  const defences = {
    since: now,
    custom: rulesOf('http_request_firewall_custom'),
    rateLimits: rulesOf('http_ratelimit'),
    underAttack: isSetTo('security_level', 'under_attack'),
    developmentMode: isSetTo('development_mode', 'on'),
  };
  histories.set(zone, [...(histories.get(zone) ?? []), defences].slice(-MAX_HISTORY));
}

function stopped(row: TrafficRow, action: string, source: string, rule?: LiveRule): TrafficRow | undefined {
  const isChallenge = action !== 'block';
  if (isChallenge && row.botScore >= HUMAN_SCORE && Math.floor(row.time / SECOND) % CLEARANCE !== 0) return undefined;
  return {
    ...row,
    cacheStatus: 'none',
    edgeResponseStatus: source === 'ratelimit' && !isChallenge ? 429 : 403,
    edgeResponseBytes: row.count * 1500,
    visits: 0,
    originResponseStatus: 0,
    originResponseDurationMs: 0,
    originIP: '',
    securityAction: action,
    securitySource: source,
    stoppedBy: { id: rule?.id ?? 'iuam', description: rule?.description ?? '' },
  };
}

/** `sent` counts each address's requests by rule and minute. A row is a sample, so an address's first one passes. */
function overLimit(row: TrafficRow, rule: LiveRule, sent: Map<string, number>): boolean {
  const key = `${rule.id} ${row.clientIP} ${floorTo(row.time, MINUTE)}`;
  const before = sent.get(key) ?? 0;
  sent.set(key, before + row.count);
  return before >= (Number(rule.ratelimit?.requests_per_period) * 60) / Number(rule.ratelimit?.period);
}

function defend(row: TrafficRow, defences: Defences, sent: Map<string, number>): TrafficRow {
  // DDoS protection and the generated custom rules come first.
  if (row.requestSource !== 'eyeball' || ['l7ddos', 'firewallCustom'].includes(row.securitySource)) return row;
  for (const rule of defences.custom.filter(({ matches }) => matches(row))) {
    if (rule.action === 'skip') break;
    const turnedAway = stopped(row, rule.action, 'firewallCustom', rule);
    if (turnedAway) return turnedAway;
  }
  if (row.securityAction !== 'unknown') return row;

  const limit = defences.rateLimits.find((rule) => rule.matches(row) && overLimit(row, rule, sent));
  const turnedAway =
    (limit && stopped(row, limit.action, 'ratelimit', limit)) ??
    (defences.underAttack ? stopped(row, 'managed_challenge', 'securitylevel') : undefined);
  if (turnedAway) return turnedAway;
  const isBypassed = defences.developmentMode && row.cacheStatus !== 'none';
  return isBypassed ? { ...row, cacheStatus: 'dynamic' } : row;
}

/** `generate` gives the zone's traffic as it would be with no such write. */
export function defendedRows(zone: Zone, window: Window, generate: (window: Window) => TrafficRow[]): TrafficRow[] {
  const history = histories.get(zone) ?? [];
  if (window.until <= (history[0]?.since ?? Infinity)) return generate(window);
  const sent = new Map<string, number>();
  // A rate limit counts from the start of the minute, wherever the window starts.
  return generate({ ...window, since: floorTo(window.since, MINUTE) })
    .map((row) => {
      const defences = history.findLast(({ since }) => since <= row.time);
      return defences ? defend(row, defences, sent) : row;
    })
    .filter(within(window));
}
