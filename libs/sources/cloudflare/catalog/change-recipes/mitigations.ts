// The changes that people need during an incident. Each has a time limit unless it is asked for without one.
import { z } from 'zod';
import type { Planned } from '#libs/sources/kit';
import { defined, integer, type RequestedChange } from '../actions/definition.ts';
import { blockVisitors, limitRate, Mode, Visitor } from '../actions/firewall.ts';
import { PathPattern } from '../actions/place.ts';
import { Minutes, timeLimitMs } from '../actions/time-limit.ts';
import { switchDevelopmentMode, switchUnderAttack } from '../actions/zone-modes.ts';
import type { ScopedZone } from '../forms/scope.ts';
import { askBack, changeRecipe, readParams, type Planner } from './define.ts';
import { EndTime, minutesUntil } from './end-time.ts';
import { ChangeScope, scopedZones, wholeZones } from './targets.ts';

/** About as many clauses as fit in one rule. */
const MAX_VALUES = 50;

const shared = { scope: ChangeScope.optional(), minutes: Minutes.optional(), until: EndTime.optional() };

/** Gives a time limit as its length, however it was asked for. */
function withMinutes<Params extends { minutes?: Minutes | undefined; until?: string | undefined }>(
  { clock }: Planner,
  { until, ...params }: Params,
): Omit<Params, 'until'> {
  return until === undefined ? params : { ...params, minutes: minutesUntil(until, clock) };
}

async function planEach(planner: Planner, changes: RequestedChange[]): Promise<Planned[]> {
  const planned: Planned[] = [];
  for (const change of changes) planned.push(await planner.change(change));
  return planned;
}

const placeIn = ({ id, hosts }: ScopedZone): object => ({ zoneId: id, ...(hosts.length > 0 && { hosts }) });

export const block = changeRecipe({
  name: 'waf.block',
  example: { en: 'block 203.0.113.45 on example.com for 1h', ko: 'example.com에서 203.0.113.45 1시간 차단해줘' },
  params: z.strictObject({
    ...shared,
    mode: Mode.default('block'),
    by: Visitor,
    values: z
      .array(z.union([z.string(), z.int()]))
      .min(1)
      .max(MAX_VALUES),
    path: PathPattern.optional(),
  }),
  async plan(planner, params) {
    const { scope, minutes, values, path, ...visitor } = withMinutes(planner, params);
    const changes = (await scopedZones(planner, scope)).flatMap((zone) =>
      values.map((value) => {
        const given = defined({ ...placeIn(zone), ...visitor, value, path: path === '/*' ? undefined : path });
        const args = readParams(blockVisitors.args, given);
        return { action: blockVisitors, account: zone.account, args, forMs: timeLimitMs(minutes) };
      }),
    );
    // Two spellings of one address are one block.
    return planEach(planner, [...new Map(changes.map((change) => [JSON.stringify(change.args), change])).values()]);
  },
});

export const rateLimit = changeRecipe({
  name: 'waf.rateLimit',
  example: {
    en: 'rate limit /login on example.com to 20 requests per 10 seconds',
    ko: 'example.com /login 10초에 20회로 레이트 리밋 걸어줘',
  },
  params: z.strictObject({
    ...shared,
    mode: Mode.default('block'),
    path: PathPattern,
    requests: integer(1, Number.MAX_SAFE_INTEGER).optional(),
    perSeconds: integer(1, Number.MAX_SAFE_INTEGER).optional(),
  }),
  async plan(planner, params) {
    const { scope, minutes, ...limit } = withMinutes(planner, params);
    const zones = await scopedZones(planner, scope);
    if (limit.requests === undefined || limit.perSeconds === undefined) {
      const [path, zone] = [limit.path, zones[0]?.hosts[0] ?? zones[0]?.name];
      throw askBack(
        `How many requests may one address make to ${path}, and in what time? For example: "rate limit ${path} on ${zone} to 20 requests per 10 seconds".`,
        `주소 하나가 ${path} 경로에 몇 초 동안 몇 번까지 요청할 수 있게 할까요? 예: "${zone} ${path} 10초에 20회로 레이트 리밋 걸어줘"`,
      );
    }
    const changes = zones.map((zone) => ({
      action: limitRate,
      account: zone.account,
      args: readParams(limitRate.args, { ...placeIn(zone), ...limit }),
      forMs: timeLimitMs(minutes),
    }));
    return planEach(planner, changes);
  },
});

const SwitchParams = z.strictObject({ ...shared, on: z.boolean() });

export const underAttackMode = changeRecipe({
  name: 'zone.underAttack',
  example: { en: 'turn on Under Attack mode on example.com for 30 minutes', ko: 'example.com 언더어택 모드 30분 켜줘' },
  params: SwitchParams,
  async plan(planner, params) {
    const { scope, ...wanted } = withMinutes(planner, params);
    const changes = (await wholeZones(planner, scope)).map((zone) => switchUnderAttack(zone, wanted));
    return planEach(planner, changes);
  },
});

export const developmentMode = changeRecipe({
  name: 'zone.developmentMode',
  example: { en: 'turn on development mode on example.com', ko: 'example.com 개발 모드 켜줘' },
  params: SwitchParams,
  async plan(planner, params) {
    const { scope, ...wanted } = withMinutes(planner, params);
    const changes = (await wholeZones(planner, scope)).map((zone) => switchDevelopmentMode(zone, wanted));
    return planEach(planner, changes);
  },
});
