// Reserves what a wave needs before it writes: enough API quota to finish, and a lease (a lock) on all that it changes.
import { refusal } from '#libs/base';
import { APPLY_WITHIN_MS, isLarge } from '#libs/changes';
import type { PlanStep } from '../plan.ts';
import { requireCurrent } from '../storage/lineage.ts';
import type { ApplyingDeps, StepJob } from './execution.ts';
import type { Delay } from './waiting.ts';

/** The number of reads assumed for each step, if a plan did not record how many reads its card took. */
const READS_PER_STEP = 2;
/** A step that shares its listings needs one read of its own, and its write. */
const SHARED_CALLS_PER_STEP = 2;

const CANNOT_FIT = {
  en: `The API rate limit leaves no room to finish this plan within ${APPLY_WITHIN_MS / 60_000} minutes of its approval, so none of the steps from here on was sent. Plan it again later, or ask for it in parts.`,
  ko: `API 호출 한도 때문에 승인 후 ${APPLY_WITHIN_MS / 60_000}분 안에 이 계획을 끝낼 수 없어, 이 단계부터는 보내지 않았습니다. 나중에 다시 계획하거나 나누어 요청하세요.`,
};

/**
 * Books the quota and takes the lease. Returns how long to wait if either is not free yet. Throws an `OpsError` when
 * the plan must not continue.
 */
export async function reserveQuotaAndLease(
  deps: Pick<ApplyingDeps, 'store' | 'writers' | 'now' | 'timings'>,
  job: StepJob,
): Promise<Delay | undefined> {
  const { plan, wave, lease } = job;
  const { leaseRetryMs, quotaRetryMs } = deps.timings.approval;
  if (lease.holder) return undefined;
  const startInMs = await (isLarge(plan) ? waitForRoom : book)(deps, job);
  if (startInMs > 0) return { cause: 'quota', waitMs: Math.min(startInMs, quotaRetryMs) };
  if (!(await lease.take())) return { cause: 'plan', waitMs: leaseRetryMs };
  wave.leasedAt = deps.now();
  // From its first write on, a plan's claims keep a rival undo or resume from starting. The second check finds a rival
  // that started at the same moment.
  if (wave.number <= 2) await requireCurrent(deps.store, plan);
  return undefined;
}

/**
 * Returns how soon the quota has room for the rest of the wave. A large plan books nothing: like a scan it takes what
 * is left, so questions and other changes go first.
 */
async function waitForRoom(
  { writers }: Pick<ApplyingDeps, 'writers'>,
  { plan, wave, index, run }: StepJob,
): Promise<number> {
  const waits = byInstance(plan.steps.slice(index, wave.to)).map(
    async ({ source, instance, count }) =>
      (await writers.get(source)?.roomInMs?.(instance, count * SHARED_CALLS_PER_STEP, run)) ?? 0,
  );
  return Math.max(...(await Promise.all(waits)));
}

function byInstance(steps: PlanStep[]): { source: string; instance: string; count: number }[] {
  return [...Map.groupBy(steps, ({ source }) => source)].flatMap(([source, ofSource]) =>
    [...Map.groupBy(ofSource, ({ instance }) => instance)].map(([instance, { length }]) => ({
      source,
      instance,
      count: length,
    })),
  );
}

/**
 * Books quota for the remaining steps, and returns how soon they may start. Each step needs its reads and one write.
 */
async function book(
  { writers, now }: Pick<ApplyingDeps, 'writers' | 'now'>,
  { plan, index, run, deadline, bookings }: StepJob,
): Promise<number> {
  const { steps, reads = READS_PER_STEP * steps.length } = plan;
  const callsPerStep = reads / steps.length + 1;
  const leftMs = deadline - now();
  let startInMs = 0;
  for (const { source, instance, count } of byInstance(steps.slice(index))) {
    const booking = await writers.get(source)?.book?.(instance, Math.ceil(count * callsPerStep), leftMs, run);
    if (!booking) continue;
    bookings.set(`${source} ${instance}`, booking);
    if (booking.endInMs > leftMs) throw refusal('cannot_fit', CANNOT_FIT);
    startInMs = Math.max(startInMs, booking.startInMs);
  }
  return startInMs;
}
