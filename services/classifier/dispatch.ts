import type { Phrase } from '#libs/base';
import { actionRefusal, changesOffered, noWriteCredentials, ONLY_READS, writableSources } from '#libs/changes';
import { variableNames, type Policy } from '#libs/config';
import { emptyEvidence, textReply, requestText, type Classified } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { scheduleNotices, type Classification } from '#libs/understanding';

const OFF_TOPIC = {
  en: 'I look things up in your infrastructure, and that does not seem to be such a question. Say "help" for what I can do.',
  ko: '저는 인프라 상태를 조회해 드리는데, 이 메시지는 그런 질문이 아닌 것 같습니다. 할 수 있는 일은 "도움말"로 확인하세요.',
};

const ACTIONS = catalogs.flatMap(({ changes }) => changes?.actions ?? []);

/** The rules know each action's default class; the policy has the last word. */
export function intentUnder(policy: Policy, { intent, action }: Classification): Classification['intent'] {
  const named = ACTIONS.find(({ name }) => name === action);
  return intent === 'forbidden' && named && !actionRefusal(named, policy) ? 'write' : intent;
}

/** Sends a request whose intent is settled on to query, or refuses it at once. The gate still judges every call. */
export async function dispatch(
  service: Service,
  classified: Classified,
  ruling?: Pick<Classification, 'action' | 'refusal'>,
): Promise<void> {
  const { request, intent, recipe, usage } = classified;
  const forward = (): Promise<void> => service.enqueue(recipe ? 'recipes' : 'programs', classified);
  const refuse = (reason: Phrase): Promise<void> =>
    service.reply(request, {
      ...textReply('refused', reason, request),
      evidence: {
        ...emptyEvidence(request.asOf),
        ...usage,
        notices: scheduleNotices(requestText(request)).map((notice) => notice[request.language]),
      },
    });

  if (intent === 'read' || 'code' in request.input) return forward();
  if (intent === 'other') return refuse(OFF_TOPIC);
  if (request.readOnly) return refuse(ONLY_READS);

  const action = ACTIONS.find(({ name }) => name === ruling?.action);
  const turnedOff = action && actionRefusal(action, service.policy);
  if (intent === 'forbidden') return refuse(ruling?.refusal ?? turnedOff ?? (await notOffered(service)));
  if (turnedOff) return refuse(turnedOff);

  const targets = catalogs.filter((catalog) =>
    action ? catalog.changes?.actions.includes(action) : changesOffered(catalog, service.policy).length > 0,
  );
  if (targets.length === 0) return refuse(await notOffered(service));
  const writable = await writableSources(service.redis);
  if (!writable || targets.some(({ name }) => writable.includes(name))) return forward();
  return refuse(noWriteCredentials(targets.flatMap((catalog) => variableNames(catalog, service.policy, 'write'))));
}

/** For a request that no rule has its own words for: that it cannot be done, and what can. */
async function notOffered({ redis, policy }: Service): Promise<Phrase> {
  const writable = await writableSources(redis);
  const kinds = catalogs.flatMap((catalog) =>
    !writable || writable.includes(catalog.name) ? changesOffered(catalog, policy) : [],
  );
  const [en, ko] = [kinds.map((kind) => kind.en).join('; '), kinds.map((kind) => kind.ko).join('; ')];
  const offer =
    kinds.length > 0
      ? { en: `With approval I can: ${en}.`, ko: `승인을 거쳐 할 수 있는 변경: ${ko}.` }
      : { en: 'This installation is read-only.', ko: '이 설치본은 읽기 전용입니다.' };
  return {
    en: `That is not something that I can do, so nothing was changed. ${offer.en} Say "help" for what I can look up.`,
    ko: `제가 할 수 있는 일이 아니어서 아무것도 변경하지 않았습니다. ${offer.ko} 조회할 수 있는 내용은 "도움말"로 확인하세요.`,
  };
}
