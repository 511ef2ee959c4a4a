import { stoppedAfter } from '#libs/changes';
import { saying, SEQUENCE, sequenceOf, type Reply, type ReplyBody } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Results } from './results.ts';

const SWEEP_EVERY_MS = 5_000;
/** After an outage that ingest was part of, the other services get this long to answer what waited. */
const CATCH_UP_MS = 60_000;

const NO_ANSWER = {
  en: 'No answer has come yet; part of opsgate may be down, so tell an admin. If your question is still waiting, its answer will appear here, for the time that you asked. A change is not planned this late: ask for it again.',
  ko: '아직 답을 받지 못했습니다. opsgate 일부가 멈췄을 수 있으니 관리자에게 알려 주세요. 질문이 대기 중이라면 복구된 뒤 질문한 시각 기준의 답이 여기에 표시됩니다. 변경은 이렇게 늦게 계획하지 않으니 다시 요청해 주세요.',
};

const NO_WORD = {
  en: 'Part of opsgate may be down. A step with no outcome shown may or may not have been applied; tell an admin. Its outcome will appear here once it is known.',
  ko: 'opsgate 일부가 멈췄을 수 있습니다. 결과가 표시되지 않은 단계는 적용 여부를 알 수 없으니 관리자에게 알려 주세요. 결과가 확인되면 여기에 표시됩니다.',
};

/** Whichever service is down, a request never ends in silence. Returns a function that stops the watch. */
export function watchDeadlines(service: Service, results: Results): () => void {
  let upSince = Date.now();

  async function sweep(): Promise<void> {
    if (!service.bus.isConnected()) upSince = Date.now();
    const waiting = await results.overdue(Date.now());
    if (Date.now() - upSince < CATCH_UP_MS) return;
    for (const reply of waiting) await service.reply(reply.request, overdue(reply));
  }

  const timer = setInterval(() => {
    sweep().catch((err: unknown) => {
      upSince = Date.now();
      service.log.warn({ err }, 'deadlines not swept');
    });
  }, SWEEP_EVERY_MS);
  return () => clearInterval(timer);
}

/** Numbered just short of the real end, so that a late answer still replaces it. */
function overdue({ request, cards, route, evidence }: Reply): ReplyBody {
  if (!cards) return { ...saying('failed', NO_ANSWER, request), sequence: SEQUENCE.final - 1 };
  return { ...stoppedAfter(cards, request, NO_WORD), sequence: sequenceOf(cards.length, 'overdue'), route, evidence };
}
