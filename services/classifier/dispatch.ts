import { emptyEvidence } from '#libs/answer';
import { actionRefusal, changesOffered, readOnly, writableSources } from '#libs/approvals';
import { variablesOf } from '#libs/config';
import { catalogs } from '#libs/connectors';
import type { Phrase } from '#libs/language';
import type { Ruling } from '#libs/matcher';
import { saying, type Classified } from '#libs/messages';
import type { Service } from '#libs/service';

const FORBIDDEN = {
  en: 'I never delete things, hand out secrets or make changes of that kind. Nothing was changed. Say "help" for what I can do.',
  ko: '삭제, 비밀 값 조회, 그런 종류의 변경은 하지 않습니다. 아무것도 변경하지 않았습니다. 할 수 있는 일은 "도움말"로 확인하세요.',
};
const OFF_TOPIC = {
  en: 'I look things up in your infrastructure, and that does not seem to be such a question. Say "help" for what I can do.',
  ko: '저는 인프라 상태를 조회해 드리는데, 이 메시지는 그런 질문이 아닌 것 같습니다. 할 수 있는 일은 "도움말"로 확인하세요.',
};

const ACTIONS = catalogs.flatMap(({ changes }) => changes?.actions ?? []);

/** Sends a request whose intent is settled on to query, or refuses it at once. The gate still judges every call. */
export async function dispatch(
  service: Service,
  classified: Classified,
  ruling?: Pick<Ruling, 'action' | 'refusal'>,
): Promise<void> {
  const { request, intent, recipe, usage } = classified;
  const forward = (as = intent): Promise<void> =>
    service.handOn(recipe ? 'recipes' : 'programs', { ...classified, intent: as });
  const refuse = (reason: Phrase): Promise<void> =>
    service.reply(request, {
      ...saying('refused', reason, request),
      evidence: { ...emptyEvidence(request.asOf), ...usage },
    });

  if (intent === 'read' || 'code' in request.input) return forward();
  if (intent === 'other') return refuse(OFF_TOPIC);

  // The rules know each action's default class; the policy has the last word.
  const action = ACTIONS.find(({ name }) => name === ruling?.action);
  const turnedOff = action && actionRefusal(action, service.policy);
  if (intent === 'forbidden' && (!action || turnedOff)) return refuse(ruling?.refusal ?? turnedOff ?? FORBIDDEN);
  if (turnedOff) return refuse(turnedOff);

  const targets = catalogs.filter((catalog) =>
    action ? catalog.changes?.actions.includes(action) : changesOffered(catalog, service.policy).length > 0,
  );
  if (targets.length === 0) return refuse(FORBIDDEN);
  const writable = await writableSources(service.redis);
  if (!writable || targets.some(({ name }) => writable.includes(name))) return forward('write');
  return refuse(readOnly(targets.flatMap((catalog) => variablesOf(catalog, service.policy, 'write'))));
}
