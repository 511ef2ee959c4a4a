// The instants at which a schedule plans a run, in epoch milliseconds.
import { Cron } from 'croner';
import { LRUCache } from 'lru-cache';
import { refusal } from '#libs/base';
import type { Schedule, WatchDraft } from '#libs/messages';
import { MINUTE_MS } from './judging/time.ts';

/** How many runs are looked at to learn how often a schedule runs. */
const SAMPLE = 30;

const CRON_FIELDS = 5;
const parsed = new LRUCache<string, Cron>({ max: 500 });
/** Many watches have the same schedule, and working in a time zone is slow. */
const following = new LRUCache<string, number>({ max: 10_000 });

export function usualSchedule({ rule, timezone }: Pick<WatchDraft, 'rule' | 'timezone'>): Schedule {
  const isAlarm = rule.kind === 'threshold' || rule.kind === 'anomaly';
  return isAlarm ? { everyMs: 5 * MINUTE_MS } : { cron: '0 9 * * *', timezone };
}

/** The first planned instant after `after`. Undefined if the schedule has none left. */
export function nextRun(schedule: Schedule, after: number): number | undefined {
  const next =
    'everyMs' in schedule ? (Math.floor(after / schedule.everyMs) + 1) * schedule.everyMs : nextOfCron(schedule, after);
  return next <= (schedule.until ? Date.parse(schedule.until) : Number.MAX_SAFE_INTEGER) ? next : undefined;
}

/** Infinity if there is none, as on 30 February. */
function nextOfCron({ cron, timezone }: { cron: string; timezone: string }, after: number): number {
  const [key, minute] = [`${timezone} ${cron}`, Math.floor(after / MINUTE_MS) * MINUTE_MS];
  const known = following.get(`${key} ${minute}`);
  if (known !== undefined) return known;
  const pattern = parsed.get(key) ?? new Cron(cron, { timezone });
  parsed.set(key, pattern);
  // In an hour that the clocks repeat, the next time of day can be one that has already passed.
  let next = -Infinity;
  for (let from = minute; next <= minute; from += MINUTE_MS)
    next = pattern.nextRun(new Date(from))?.getTime() ?? Infinity;
  following.set(`${key} ${minute}`, next);
  return next;
}

/** `first` and the planned instants after it, `count` in all unless the schedule ends. */
export function runsFrom(schedule: Schedule, first: number | undefined, count: number): number[] {
  const runs: number[] = [];
  for (let at = first; at !== undefined && runs.length < count; at = nextRun(schedule, at)) runs.push(at);
  return runs;
}

/** Of `due` and the planned instants after it, the latest that has come. The runs that were missed become that one. */
export function latestRun(schedule: Schedule, due: number, now: number): number {
  // It looks back ever further, so that a long outage of a frequent watch takes few steps.
  for (let back = MINUTE_MS; ; back *= 2) {
    let latest = Math.max(due, now - back);
    const from = latest;
    for (let next = nextRun(schedule, from); next !== undefined && next <= now; next = nextRun(schedule, next))
      latest = next;
    if (latest > from || from === due) return latest;
  }
}

/** The shortest and the mean time between two runs. Throws unless the schedule is valid and has a run to come. */
export function gapsOf(schedule: Schedule, now: number): { shortestMs: number; meanMs: number } {
  if ('cron' in schedule) requireCron(schedule.cron);
  if (nextRun(schedule, now) === undefined) {
    throw refusal('watch_never_runs', {
      en: 'That schedule has no run to come. Check its date, and its end.',
      ko: '이 일정에는 앞으로 실행할 시각이 없습니다. 날짜와 종료 시각을 확인해 주세요.',
    });
  }
  const endless = { ...schedule, until: undefined };
  const runs = runsFrom(endless, nextRun(endless, now), SAMPLE);
  const gaps = runs.slice(1).map((at, index) => at - (runs[index] ?? at));
  return { shortestMs: Math.min(...gaps), meanMs: gaps.reduce((sum, gap) => sum + gap, 0) / gaps.length };
}

function requireCron(cron: string): void {
  try {
    // With a sixth field it would count seconds, and with a colon it would be read as a date.
    if (cron.trim().split(/\s+/).length === CRON_FIELDS && !cron.includes(':')) return void new Cron(cron).nextRun();
  } catch {
    // The refusal below says what is expected.
  }
  throw refusal('watch_schedule_invalid', {
    en: `"${cron}" is not a schedule. It has five fields: minute, hour, day, month and weekday.`,
    ko: `"${cron}"은(는) 올바른 일정이 아닙니다. 분, 시, 일, 월, 요일의 다섯 항목으로 적어 주세요.`,
  });
}
