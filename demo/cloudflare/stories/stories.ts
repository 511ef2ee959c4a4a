// The incidents that are planted in the demo, and the zones that only look wrong. docs/guides/demo.md lists them.
import type { Account } from '../account/account.ts';
import { originAddresses } from '../account/records.ts';
import type { Zone } from '../account/zones.ts';
import type { Life, Scenario } from '../incidents/scenario.ts';
import { MINUTE } from '../../synthetic/time.ts';
import { addCacheRule, deployWorker, tryAddress } from './changes.ts';

type Plot = Pick<Scenario, 'episodes' | 'truth' | 'lookalike' | 'failedAt'> & { life: Partial<Life> };

/** Makes a story's changes in the account, and returns what they do to the zone's traffic. */
export type Story = (account: Account, zone: Zone, minutesAgo: (minutes: number) => number) => Plot;

const badDeployment: Story = (account, zone, ago) => {
  deployWorker(account, 'api-gateway', 'Send the new payment token to checkout', ago(41));
  const [onset, slice] = [ago(38), { host: `api.${zone.name}`, path: '/api/checkout' }];
  return {
    life: { requestsPerMinute: 4000, sampleInterval: 60, probeRate: 0.08 },
    episodes: [{ onset, rampMs: 0, slice, effect: { kind: 'fail', share: 0.95, statuses: [500] } }],
    truth: { symptom: 'errors', onset, slice: { ...slice, status: '500' }, implied: {}, side: 'origin' },
  };
};

/** A script tries passwords. A rate limit stops most of its requests, and the origin refuses the others. */
const loginAttack: Story = (_account, zone, ago) => {
  const [onset, slice] = [ago(22), { path: '/login', asn: '65549', userAgent: 'python-requests/2.31' }];
  const times = { onset, rampMs: 2 * MINUTE };
  return {
    life: { requestsPerMinute: 320, sampleInterval: 12 },
    episodes: [
      { ...times, slice, effect: { kind: 'add', times: 3, blockedBy: 'ratelimit' } },
      { ...times, slice: { ...slice, status: '401' }, effect: { kind: 'add', times: 1 } },
    ],
    truth: { symptom: 'surge', onset, slice, implied: { host: `www.${zone.name}` } },
  };
};

const forgottenBypass: Story = (account, zone, ago) => {
  const [onset, host] = [ago(74), `static.${zone.name}`];
  const rule = { description: 'bypass-while-debugging', expression: `(http.host eq "${host}")` };
  addCacheRule(account, zone, { ...rule, action: 'set_cache_settings', action_parameters: { cache: false } }, ago(75));
  return {
    life: { requestsPerMinute: 90, sampleInterval: 3 },
    episodes: [{ onset, rampMs: 0, slice: { host }, effect: { kind: 'uncache', share: 1, cacheStatus: 'dynamic' } }],
    truth: { symptom: 'cache', onset, slice: { host }, implied: {} },
  };
};

/** A second server gets half of the requests, and its firewall does not let Cloudflare in. */
const unreachableOrigin: Story = (account, zone, ago) => {
  const [onset, end, originIp] = [ago(110), ago(80), '203.0.113.99'];
  tryAddress(account, zone, originIp, ago(112), ago(81));
  const slice = { originIp: originAddresses(zone).web };
  return {
    life: { requestsPerMinute: 420, sampleInterval: 14 },
    episodes: [{ onset, end, rampMs: 0, slice, effect: { kind: 'fail', share: 0.5, statuses: [522], originIp } }],
    truth: { symptom: 'errors', onset, end, slice: { originIp }, implied: { status: '522' }, side: 'edge' },
  };
};

const dailyExport: Story = (_account, _zone, ago) => {
  const slice = { path: '/api/products', userAgent: 'okhttp/4.12.0' };
  return {
    life: { requestsPerMinute: 24, sampleInterval: 2 },
    episodes: [{ onset: ago(30), end: ago(-75), daily: true, rampMs: 0, slice, effect: { kind: 'add', times: 3 } }],
    lookalike: 'nightly batch',
  };
};

const alwaysFailing: Story = () => ({
  life: { requestsPerMinute: 10, sampleInterval: 1, errorRate: 0.25 },
  episodes: [],
  lookalike: 'many errors',
});

const oneFailure: Story = (_account, _zone, ago) => ({
  life: { requestsPerMinute: 0.1, sampleInterval: 1, errorRate: 0 },
  episodes: [],
  failedAt: ago(9),
  lookalike: 'one failed request',
});

/** The stories, by the index of their zone. */
export const STORIES = new Map<number, Story>([
  [0, badDeployment],
  [6, alwaysFailing],
  [7, dailyExport],
  [8, unreachableOrigin],
  [10, loginAttack],
  [17, oneFailure],
  [18, forgottenBypass],
]);
