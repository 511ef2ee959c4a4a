import { stoppedAfter } from '#libs/approvals';
import { saying, SEQUENCE, sequenceOf, type Reply, type ReplyBody } from '#libs/messages';
import type { Service } from '#libs/service';
import type { Results } from './results.ts';

const SWEEP_EVERY_MS = 5_000;

const NO_ANSWER = {
  en: 'No answer came in time; part of opsgate may be down. Ask again, and tell an admin if this repeats.',
  ko: '제한 시간 안에 답을 받지 못했습니다. opsgate 일부가 멈췄을 수 있습니다. 다시 질문해 보고, 반복되면 관리자에게 알려 주세요.',
};

const NO_WORD = {
  en: 'Part of opsgate may be down. A step with no outcome shown may or may not have been applied; tell an admin.',
  ko: 'opsgate 일부가 멈췄을 수 있습니다. 결과가 표시되지 않은 단계는 적용 여부를 알 수 없으니 관리자에게 알려 주세요.',
};

/** Whichever service is down, a request never ends in silence. Returns a function that stops the watch. */
export function watchDeadlines(service: Service, results: Results): () => void {
  async function sweep(): Promise<void> {
    for (const reply of await results.overdue(Date.now())) await service.reply(reply.request, overdue(reply));
  }

  const timer = setInterval(() => {
    sweep().catch((err: unknown) => service.log.warn({ err }, 'deadlines not swept'));
  }, SWEEP_EVERY_MS);
  return () => clearInterval(timer);
}

/** Numbered just short of the real end, so that a late answer still replaces it. */
function overdue({ request, cards, route, evidence }: Reply): ReplyBody {
  if (!cards) return { ...saying('failed', NO_ANSWER, request), sequence: SEQUENCE.final - 1 };
  return { ...stoppedAfter(cards, request, NO_WORD), sequence: sequenceOf(cards.length, 'overdue'), route, evidence };
}
