import { stoppedAfter } from '#libs/changes';
import { isFinal, isUnattended, textReply, type Reply, type ReplyBody } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Results } from '../results/results.ts';

const NO_ANSWER = {
  en: 'No answer has come yet; part of opsgate may be down, so tell an admin. If your question is still waiting, its answer will appear here, for the time that you asked. A change is not planned this late: ask for it again.',
  ko: '아직 답을 받지 못했습니다. opsgate 일부가 멈췄을 수 있으니 관리자에게 알려 주세요. 질문이 대기 중이라면 복구된 뒤 질문한 시각 기준의 답이 여기에 표시됩니다. 변경은 이렇게 늦게 계획하지 않으니 다시 요청해 주세요.',
};

const NOT_IN_TIME = {
  en: 'No answer came in time. Part of opsgate may be down.',
  ko: '제시간에 답을 받지 못했습니다. opsgate 일부가 멈췄을 수 있습니다.',
};

const NO_OUTCOME = {
  en: 'Part of opsgate may be down. A step with no outcome shown may or may not have been applied; tell an admin. Its outcome will appear here once it is known.',
  ko: 'opsgate 일부가 멈췄을 수 있습니다. 결과가 표시되지 않은 단계는 적용 여부를 알 수 없으니 관리자에게 알려 주세요. 결과가 확인되면 여기에 표시됩니다.',
};

/**
 * Tells the asker when a request is past its deadline, whichever service is down. Returns a function that stops
 * watching.
 */
export function watchDeadlines(
  { bus, reply, now, timings, log }: Pick<Service, 'bus' | 'reply' | 'now' | 'timings' | 'log'>,
  results: Pick<Results, 'read' | 'deadlines'>,
): () => void {
  return results.deadlines.run({
    // The timer is cancelled later, when the reply that is sent here gets stored.
    async fire(requestId) {
      const latest = await results.read(requestId);
      if (!latest) return results.deadlines.cancel(requestId);
      if (!isFinal(latest)) await reply(latest.request, overdue(latest));
    },
    everyMs: timings.ingest.timersMs,
    afterOutage: { waitMs: timings.ingest.catchUpMs, isUp: () => bus.isConnected() },
    now,
    log,
  });
}

function overdue({ request, cards, route, evidence }: Reply): ReplyBody {
  // This ends the request, so that its handler is not given a second outcome by a late answer.
  if (isUnattended(request)) return textReply('failed', NOT_IN_TIME, request);
  if (!cards) return { ...textReply('failed', NO_ANSWER, request), stage: { phase: 'unanswered' } };
  return {
    ...stoppedAfter(cards, request, NO_OUTCOME),
    stage: { phase: 'overdue', round: cards.length },
    route,
    evidence,
  };
}
