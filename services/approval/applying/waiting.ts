// How an approved plan waits for quota or for another plan, and what makes it stop waiting.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Phrase } from '#libs/base';
import { FROZEN, FROZEN_KEY, whyMayNotDecide, openRevocations } from '#libs/changes';
import type { ApplyingDeps, Execution } from './execution.ts';
import { scaledToSize } from './progress.ts';

/**
 * For a wait longer than this, the plan releases its lease, so that an urgent change to the same target can go first.
 */
const KEEP_LEASE_MS = 10_000;

const LATE = { en: 'Too much time has passed since the approval.', ko: '승인 후 시간이 너무 많이 지났습니다.' };
export const STOPPED = {
  en: 'The plan was stopped before this step.',
  ko: '이 단계를 보내기 전에 계획이 중지되었습니다.',
};
const REVOKED = {
  en: 'Whoever approved this has since lost the right to, so it was not sent.',
  ko: '승인자가 그 뒤에 승인 권한을 잃어 보내지 않았습니다.',
};

const CAUSES = {
  plan: {
    notice: {
      en: 'Waiting for another plan that changes the same thing. This one then goes on by itself.',
      ko: '같은 대상을 변경하는 다른 계획을 기다리고 있습니다. 그 계획이 끝나면 자동으로 이어집니다.',
    },
    tooLong: {
      en: 'Another plan was changing the same thing until this approval ran out, so it was not sent.',
      ko: '승인 유효 시간이 끝날 때까지 다른 계획이 같은 대상을 변경하고 있어 보내지 않았습니다.',
    },
  },
  quota: {
    notice: {
      en: 'Waiting for room under the API rate limit. The plan then goes on by itself. A freeze stops it.',
      ko: 'API 호출 한도에 여유가 생기기를 기다리고 있습니다. 여유가 생기면 자동으로 이어지며, 변경을 동결하면 멈춥니다.',
    },
    tooLong: {
      en: 'The API rate limit leaves no room for this before its approval runs out. Plan the rest again later.',
      ko: '승인 유효 시간 안에는 API 호출 한도에 여유가 생기지 않습니다. 나중에 남은 작업을 다시 계획하세요.',
    },
  },
};

/** Says why a step cannot be sent yet, and how long to wait. No write of the step is in flight. */
export interface Delay {
  cause: keyof typeof CAUSES;
  waitMs: number;
}

/** Returns the reason why no more writes may be sent on this approval, or undefined while the approval is valid. */
export async function reasonToStop(
  { store, redis, policy, now }: Pick<ApplyingDeps, 'store' | 'redis' | 'policy' | 'now'>,
  { plan, approval, deadline }: Pick<Execution, 'plan' | 'approval' | 'deadline'>,
): Promise<Phrase | undefined> {
  if (now() > deadline) return LATE;
  const [stop, isFrozen, isRevoked] = await Promise.all([
    store.readStop(plan.card.id),
    redis.exists(FROZEN_KEY),
    openRevocations(redis).isRevoked(approval.decider.id, 'approve', approval.at),
  ]);
  if (stop) return STOPPED;
  if (isRevoked) return REVOKED;
  return isFrozen ? FROZEN : whyMayNotDecide(approval, plan.card, policy, now());
}

/**
 * Returns a function that waits out each delay of one step, and tells the asker about the waiting at most once. The
 * function returns a reason if the step must fail instead.
 */
export function openWaiter(
  deps: Pick<ApplyingDeps, 'store' | 'redis' | 'policy' | 'report' | 'now' | 'timings'>,
  execution: Execution,
): (delay: Delay) => Promise<Phrase | undefined> {
  const { plan, deadline, lease, stopping } = execution;
  const { report, now, timings } = deps;
  const began = now();
  let isTold = false;

  return async ({ cause, waitMs }) => {
    const until = now() + waitMs;
    if (until > deadline) return CAUSES[cause].tooLong;
    if (waitMs > KEEP_LEASE_MS) await lease.release();
    if (!isTold && until - began >= scaledToSize(timings.approval.noticeMs, plan)) {
      isTold = true;
      await report(plan, CAUSES[cause].notice);
    }
    do {
      const reason = await reasonToStop(deps, execution);
      if (reason) return reason;
      await sleep(Math.max(0, Math.min(until - now(), timings.approval.recheckMs)), undefined, { signal: stopping });
    } while (now() < until);
    return undefined;
  };
}
