import { saying, SEQUENCE } from '#libs/messages';
import type { Service } from '#libs/service';
import type { Results } from './results.ts';

const SWEEP_EVERY_MS = 5_000;

const NO_ANSWER = {
  en: 'No answer came in time; part of opsgate may be down. Ask again, and tell an admin if this repeats.',
  ko: '제한 시간 안에 답을 받지 못했습니다. opsgate 일부가 멈췄을 수 있습니다. 다시 질문해 보고, 반복되면 관리자에게 알려 주세요.',
};

/** Whichever service is down, a request never ends in silence. Returns a function that stops the watch. */
export function watchDeadlines(service: Service, results: Results): () => void {
  async function sweep(): Promise<void> {
    for (const { request } of await results.overdue(Date.now())) {
      // One short of final, so that a late answer still replaces it.
      await service.reply(request, { ...saying('failed', NO_ANSWER, request), sequence: SEQUENCE.final - 1 });
    }
  }

  const timer = setInterval(() => {
    sweep().catch((err: unknown) => service.log.warn({ err }, 'deadlines not swept'));
  }, SWEEP_EVERY_MS);
  return () => clearInterval(timer);
}
