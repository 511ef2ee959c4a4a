import type { Answer } from '#libs/answer';
import type { Language } from '#libs/language';
import type { Reply } from '#libs/messages';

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
