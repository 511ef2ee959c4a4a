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

export type DispatchDeps = Pick<Service, 'policy' | 'redis' | 'reply' | 'enqueue'>;

/** Forwards a classified request to the query service, or refuses it at once. The gate still checks every call. */
export async function dispatch(
  deps: DispatchDeps,
  classified: Classified,
  match?: Pick<Classification, 'action' | 'suggests' | 'refusal'>,
): Promise<void> {
  const { request, intent, recipe, form, usage } = classified;
  const forward = (): Promise<void> => deps.enqueue(recipe || form ? 'recipes' : 'programs', classified);
  const refuse = (reason: Phrase): Promise<void> =>
    deps.reply(request, {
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

  const action = ACTIONS.find(({ name }) => name === match?.action);
  const turnedOff = action && actionRefusal(action, deps.policy);
  if (intent === 'forbidden') return refuse(match?.refusal ?? (await notOffered(deps)));
  if (turnedOff) return refuse(match?.suggests ? withExample(turnedOff, match.suggests, deps.policy) : turnedOff);

  const targets = catalogs.filter((catalog) =>
    action ? catalog.changes?.actions.includes(action) : changesOffered(catalog, deps.policy).length > 0,
  );
  if (targets.length === 0) return refuse(await notOffered(deps));
  const writable = await writableSources(deps.redis);
  if (!writable || targets.some(({ name }) => writable.includes(name))) return forward();
  return refuse(noWriteCredentials(targets.flatMap((catalog) => variableNames(catalog, deps.policy, 'write'))));
}

/** An order that only a program could plan may also be put in words that a recipe reads, whose own action is on. */
function withExample(refusal: Phrase, suggested: string, policy: Policy): Phrase {
  const order = catalogs
    .flatMap(({ phrasing }) => phrasing.orders?.orders ?? [])
    .find(({ recipe }) => recipe === suggested);
  const action = ACTIONS.find(({ name }) => name === order?.action);
  const recipe = catalogs.flatMap(({ changes }) => changes?.recipes ?? []).find(({ name }) => name === suggested);
  if (!recipe || !action || actionRefusal(action, policy)) return refusal;
  return {
    en: `${refusal.en} I can plan a simpler request, such as "${recipe.example.en}".`,
    ko: `${refusal.ko} "${recipe.example.ko}"처럼 단순한 요청은 처리할 수 있습니다.`,
  };
}

/** Builds the general refusal, which is used when no rule has a more exact one. It lists the possible changes. */
async function notOffered({ redis, policy }: Pick<DispatchDeps, 'redis' | 'policy'>): Promise<Phrase> {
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
