// Chooses where a question about traffic is read: from single requests, or from the hourly or daily totals.
import { DateTime } from 'luxon';
import { formatWindow, type Clock, type Phrase, type Window } from '#libs/base';
import type { Form } from '#libs/messages';
import { batchesOf, grainMinutes, termsOf, withoutBlindSpots, type MeasurePlan } from '#libs/sources/kit';
import { windowSeconds } from '../../analytics/window.ts';
import { THREATS, UNIQUES } from '../datasets/traffic-measures.ts';
import { traffic } from '../datasets/traffic.ts';
import { detailedTable } from './detailed.ts';
import { layoutOf, rollupTable, type Rollup } from './rollups.ts';
import { DAY_MS, HOUR_MS, roundWindow, suitsDays } from './rounding.ts';
import { withoutZone, type MeasureScope } from './store.ts';
import type { Table } from './table.ts';

/** How long every pricing plan keeps single requests. */
export const DETAILED_DAYS = 31;
/** The widest window of hourly totals that every plan answers in one piece, with room for rounding. */
const HOURLY_HOURS = 70;

/** One way to read a form. If its table does not reach back far enough, the next is tried. */
export interface Attempt {
  plan: MeasurePlan;
  table: Table;
  notices: Phrase[];
}

const VISITS_INSTEAD = {
  en: 'Cloudflare counts unique visitors only for a whole zone, by the hour or day, and with no condition or grouping. These figures are visits instead.',
  ko: 'Cloudflare는 순 방문자를 존 전체에 대해 시간이나 일 단위로만 세며, 조건을 걸거나 나눌 수 없습니다. 대신 방문 수를 조회했습니다.',
};

export function trafficAttempts(
  plan: MeasurePlan,
  scope: MeasureScope,
  clock: Clock,
  replan: (form: Form) => MeasurePlan,
): Attempt[] {
  const { form, windows } = plan;
  const isNarrowed =
    Object.keys(scope.filter ?? {}).length > 0 || scope.zones.some(({ hosts = [] }) => hosts.length > 0);
  // Data transfer is shown unasked, so it is given up where the totals lack it.
  const plainer = form.show ? [] : [replan({ ...form, show: plan.asked.slice(0, 1) })];
  const fitting = isNarrowed ? undefined : [plan, ...plainer].map(withoutBlindSpots).find(fitsTotals);
  const from = (rollup: Rollup): Attempt[] => {
    const isFineEnough =
      !form.grain || form.grain === 'auto' || grainMinutes(form.grain) % (rollup === 'daily' ? 1440 : 60) === 0;
    return fitting && isFineEnough ? [rollupAttempt(rollup, fitting, clock)] : [];
  };

  if (termsOf(plan).some(({ quantity }) => quantity === THREATS)) return from('daily');
  if (termsOf(plan).some(({ quantity }) => quantity === UNIQUES)) {
    const isShort = windows.every((window) => windowSeconds(window) <= HOURLY_HOURS * 3600);
    const suitsDaily = !isShort || windows.every((window) => suitsDays(window, clock, windows.length > 1));
    const daily = suitsDaily ? from('daily') : [];
    const attempts = isShort || daily.length === 0 ? [...from('hourly'), ...daily] : daily;
    if (attempts.length > 0) return attempts;
    const visits = trafficAttempts(replan(withVisits(form)), scope, clock, replan);
    return visits.map((attempt) => ({ ...attempt, notices: [VISITS_INSTEAD, ...attempt.notices] }));
  }

  const daily = windows.every((window) => suitsDays(window, clock, windows.length > 1)) ? from('daily') : [];
  const isOld = (window: Window): boolean => Date.parse(clock.asOf) - Date.parse(window.from) > DETAILED_DAYS * DAY_MS;
  if (daily.length > 0 && windows.some(isOld)) return daily;
  return [{ plan, table: detailedTable(traffic), notices: [] }, ...daily];
}

function fitsTotals(plan: MeasurePlan): boolean {
  const { where = [], by = [] } = plan.form;
  return batchesOf(plan).every((terms) => {
    const query = { where: [...where, ...(terms[0]?.where ?? [])], quantities: terms.map(({ quantity }) => quantity) };
    return [[], by].every((grouping) => layoutOf(withoutZone({ ...query, by: grouping })));
  });
}

function withVisits({ show, order, having, ...form }: Form): Form {
  const renamed = (name: string): string => (name === 'visitors' ? 'visits' : name);
  return {
    ...form,
    ...(show && { show: [...new Set(show.map(renamed))] }),
    ...(order && { order: { ...order, ...(order.by && { by: renamed(order.by) }) } }),
    ...(having && { having: having.map((condition) => ({ ...condition, field: renamed(condition.field) })) }),
  };
}

function rollupAttempt(rollup: Rollup, plan: MeasurePlan, clock: Clock): Attempt {
  const fit = (window: Window): Window =>
    roundWindow(window, rollup === 'daily' ? DAY_MS : HOUR_MS, clock, plan.windows.length > 1);
  const isOffHour = DateTime.fromISO(clock.asOf, { zone: clock.timezone }).offset % 60 !== 0;
  const table = rollupTable(rollup, { fit, ...((rollup === 'daily' || isOffHour) && { timezone: 'utc' }) });
  const periods = plan.windows.map((window) => formatWindow(fit(window), 'UTC')).join(', ');
  const isMoved = plan.windows.some((window) => JSON.stringify(fit(window)) !== JSON.stringify(window));
  return { plan, table, notices: rollup === 'daily' ? [dailyNotice(periods)] : isMoved ? [WHOLE_HOURS] : [] };
}

const WHOLE_HOURS = {
  en: 'Cloudflare counts unique visitors by the hour, so the window was moved to whole hours.',
  ko: 'Cloudflare는 순 방문자를 시간 단위로 세므로 조회 구간을 정시에 맞췄습니다.',
};

function dailyNotice(periods: string): Phrase {
  return {
    en: `These figures come from Cloudflare's daily totals, which go by UTC days: ${periods}. They are counted apart from the recent figures of single requests, and can differ from them.`,
    ko: `Cloudflare의 일별 집계를 사용했습니다. 하루는 UTC 기준입니다: ${periods}. 최근의 요청 단위 수치와는 따로 집계되어 다를 수 있습니다.`,
  };
}
