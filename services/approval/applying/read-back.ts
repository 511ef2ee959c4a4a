// A write that may or may not have arrived is never sent again. Instead it is "read back": the source is read
// repeatedly to find out whether the write took effect.
import { setTimeout as sleep } from 'node:timers/promises';
import { OpsError, type Phrase } from '#libs/base';
import { type Operation } from '#libs/sources/kit';
import type { Attempt, WriteIntent, StepOutcome } from '../plan.ts';
import type { ApplyingDeps, Execution } from './execution.ts';

const INTERRUPTED = {
  en: 'opsgate was interrupted while sending this.',
  ko: '이 단계를 보내던 중 opsgate가 중단되었습니다.',
};

const FINDINGS = {
  applied: { en: 'Reading back shows that it took effect.', ko: '다시 조회해 보니 적용되어 있습니다.' },
  absent: {
    en: 'Reading back shows no effect, and it was not sent again.',
    ko: '다시 조회해 보니 적용되지 않았으며, 재전송하지 않았습니다.',
  },
  unknown: {
    en: 'Reading back cannot tell whether it took effect, and it was not sent again.',
    ko: '다시 조회해도 적용 여부를 알 수 없으며, 재전송하지 않았습니다.',
  },
};

type Uncertainty =
  /** This replica sent the write and got no clear response. */
  | { unclear: Phrase; latest?: undefined }
  /** Another replica stored the intent to send. That replica has probably died, but may still store the outcome. */
  | { unclear?: undefined; latest: () => Promise<Attempt | undefined> };

/**
 * Reads the source to learn a write's outcome. The write counts as applied as soon as its effect is seen. It counts as
 * failed only if there is still no effect once the write can no longer be on its way.
 */
export async function readBack(
  { now, timings }: Pick<ApplyingDeps, 'now' | 'timings'>,
  operation: Pick<Operation, 'readBack'> | undefined,
  { sentAt, inspection }: WriteIntent,
  { unclear, latest }: Uncertainty,
  { deadline, stopping }: Pick<Execution, 'deadline' | 'stopping'>,
): Promise<StepOutcome> {
  const { settleMs, readBackMs } = timings.approval;
  const until = (unclear ? now() : sentAt + timings.sources.sendTimeoutMs) + settleMs;
  const cause = unclear ?? INTERRUPTED;
  const noteOf = (finding: Phrase, more?: Phrase): Phrase => ({
    en: [cause.en, finding.en, more?.en ?? []].flat().join(' '),
    ko: [cause.ko, finding.ko, more?.ko ?? []].flat().join(' '),
  });

  for (;;) {
    const isLastRead = now() >= until;
    const stored = await latest?.();
    if (stored && stored.state !== 'sending') return stored;
    let quotaInMs = 0;
    const found =
      (await operation?.readBack(inspection, sentAt).catch((error: unknown) => {
        if (error instanceof OpsError && error.code === 'rate_limited') quotaInMs = error.retryAfterMs ?? settleMs;
      })) ?? 'unknown';
    // A read that was rate limited showed nothing, so wait for the quota and read again.
    if (quotaInMs > 0 && now() + quotaInMs < deadline) {
      await sleep(quotaInMs, undefined, { signal: stopping });
      continue;
    }
    if (typeof found === 'object')
      return { state: 'applied', inspection, ...found, note: noteOf(FINDINGS.applied, found.note) };
    if (isLastRead && found === 'absent') return { state: 'failed', note: noteOf(FINDINGS.absent) };
    if (isLastRead)
      return { state: 'unknown', note: noteOf(FINDINGS.unknown), inspection: inspection.timed && inspection };
    await sleep(readBackMs);
  }
}
