import { emptyEvidence } from '#libs/answer';
import type { Phrase } from '#libs/language';
import type { Ruling } from '#libs/matcher';
import { saying, type Classified } from '#libs/messages';
import type { Service } from '#libs/service';

const REFUSALS = {
  write: {
    en: 'That is a change, and this installation only reads. Nothing was changed.',
    ko: '변경 요청인데, 이 설치본은 조회만 할 수 있습니다. 아무것도 변경하지 않았습니다.',
  },
  forbidden: {
    en: 'I never delete things, hand out secrets or make changes of that kind. Nothing was changed. Say "help" for what I can do.',
    ko: '삭제, 비밀 값 조회, 그런 종류의 변경은 하지 않습니다. 아무것도 변경하지 않았습니다. 할 수 있는 일은 "도움말"로 확인하세요.',
  },
  other: {
    en: 'I look things up in your infrastructure, and that does not seem to be such a question. Say "help" for what I can do.',
    ko: '저는 인프라 상태를 조회해 드리는데, 이 메시지는 그런 질문이 아닌 것 같습니다. 할 수 있는 일은 "도움말"로 확인하세요.',
  },
};

/** Sends a request whose intent is settled on to query, or refuses it. */
export function dispatch(service: Service, classified: Classified, ruling?: Pick<Ruling, 'refusal'>): Promise<void> {
  const { request, intent, recipe, usage } = classified;
  const refuse = (reason: Phrase): Promise<void> =>
    service.reply(request, {
      ...saying('refused', reason, request),
      evidence: { ...emptyEvidence(request.asOf), ...usage },
    });

  if (intent === 'read' || 'code' in request.input) {
    return service.bus.publish(recipe ? 'recipes' : 'programs', request.id, classified);
  }
  return refuse(ruling?.refusal ?? REFUSALS[intent]);
}
