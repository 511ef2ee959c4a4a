import type { Language, Phrase } from '#libs/base';
import { isGranted, sourcesOf, type Answer, type Asker, type Reply } from '#libs/messages';

const MAX_CALLS_SHOWN = 30;

export const RATED = {
  good: { en: 'Noted as a good answer.', ko: '좋은 답변으로 기록했습니다.' },
  bad: {
    en: 'Noted as a bad answer. It will not be used as an example.',
    ko: '잘못된 답변으로 기록했습니다. 예시로 쓰지 않습니다.',
  },
};

/** What ran to give a reply: its programs or its recipe, and then the calls that the gate saw. */
export function codeAnswer({ request, recipe, programs, evidence }: Reply, language: Language): Answer {
  const ran = 'code' in request.input ? [request.input.code] : (programs ?? []);
  const code = recipe ? [`recipes.${recipe.name}(${JSON.stringify(recipe.params)})`, ...ran] : ran;
  if (code.length === 0)
    return { headline: { en: 'Nothing ran for that answer.', ko: '그 답변에는 실행한 코드가 없습니다.' }[language] };

  const calls = evidence.calls.slice(0, MAX_CALLS_SHOWN).map(({ source, summary }) => `${source}: ${summary}`);
  const more = evidence.calls.length - calls.length;
  const rest = more > 0 ? [{ en: `… and ${more} more calls`, ko: `… 외 ${more}회` }[language]] : [];
  return {
    headline: { en: 'This is what ran.', ko: '실행한 내용입니다.' }[language],
    code: [...code, [...calls, ...rest].join('\n')].filter(Boolean),
  };
}

/** A thread is read by people with different grants, and code shows a source's tables and labels. */
export function withheldFrom(viewer: Asker, reply: Reply): Phrase | undefined {
  const sources = sourcesOf(reply)
    .filter((source) => !isGranted(viewer, source))
    .join(', ');
  if (sources === '') return undefined;
  return {
    en: `That answer used ${sources}, which you are not granted here, so I cannot show its code. An admin can add you under grants in opsgate.yaml.`,
    ko: `이 답변이 사용한 소스(${sources})의 권한이 없어 코드를 보여 드릴 수 없습니다. 관리자에게 opsgate.yaml의 grants에 추가를 요청해 주세요.`,
  };
}
