// Builds the answer to the "show code" command and to Slack's "Show code" button.
import type { Language, Phrase } from '#libs/base';
import { asCall, type Answer, type Asker, type Reply } from '#libs/messages';
import { withheldSources } from '../replies/private-replies.ts';

const MAX_CALLS_SHOWN = 30;

/** Shows the programs, recipe or form that produced a reply, followed by the calls that they made to sources. */
export function codeAnswer(reply: Reply, language: Language): Answer {
  const { request, programs, evidence } = reply;
  const ran = 'code' in request.input ? [request.input.code] : (programs ?? []);
  const call = asCall(reply);
  const code = call ? [call, ...ran] : ran;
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

/**
 * Returns the reason that this viewer may not see the code, if there is one. People in one thread can have different
 * grants, and code reveals a source's tables and labels.
 */
export function whyCodeIsWithheld(viewer: Asker, reply: Reply): Phrase | undefined {
  const sources = withheldSources(viewer, reply).join(', ');
  if (sources === '') return undefined;
  return {
    en: `That answer used ${sources}, which you are not granted here, so I cannot show its code. An admin can add you under grants in opsgate.yaml.`,
    ko: `이 답변이 사용한 소스(${sources})의 권한이 없어 코드를 보여 드릴 수 없습니다. 관리자에게 opsgate.yaml의 grants에 추가를 요청해 주세요.`,
  };
}
