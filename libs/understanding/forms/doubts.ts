// An order can be made of the same words as a question: "example.com development mode on". Answering it with the
// current value would let the asker believe that it was done, so the rules read it only if something shows that it asks.
import { isAboutOneThing } from './complete.ts';
import type { Draft } from './draft.ts';
import { senseOf, type Parts } from './grammar/sense.ts';
import { isFreeText } from './rules/values.ts';

/** Verbs that are harmless inside a question ("what is it set to?") and give an order at the start of a clause. */
const ENGLISH_ORDER =
  /(?:^|[.,;!\n]|\b(?:please|pls|plz|you|and|then|just|to))\s*(?:set|use|add|include|block|allow|challenge|log|skip|bypass|cache|proxy|redirect|forward|point|route|limit|rate.?limit|throttle|change|update|edit|create|delete|deploy|pause|renew|expire|purge|serve|send|return|stop|flag|drop|remove|clear|increase|decrease|store|run|invoke|lock|force|have|get)\s(?!(?:rate|ratio|count|status|rules?|hits?|miss|me|us)\b)/i;
/** A Korean order may end in a bare noun of action: "203.0.113.7 차단" (block), "HSTS 활성화 부탁" (enable, please). */
const KOREAN_ORDER =
  /(?:차단|허용|챌린지|활성화|적용|설정|세팅|등록|추가|삭제|변경|수정|생성|배포|갱신|해제|연결|리다이렉트|제외|우회|바이패스|스킵|으?로|\bon|\boff)\s*(?:좀|요|부탁\S*|해\s?(?:줘|주)\S*|필요\S*|고고|\s)*[.!~]*$/i;
/** Korean asks with an ending, and often with no question mark. */
const KOREAN_QUESTION = /(?:[있없했됐졌었았되하인은는한던][나니냐지가죠]|까|[켜꺼]져\s?있\S*)요?(?![가-힣])/;

export function mayBeOrder(draft: Draft, parts: Parts, isDoubtful = false): boolean {
  const { subject, text, hints, loose } = draft;
  if (loose.some(({ sense }) => sense.kind === 'separator')) return false;
  const doing = loose.findIndex(({ sense }) => sense.kind === 'do');
  if (doing >= 0 && loose[doing - 1]?.sense.kind !== 'parts') return true;

  const isArranged = [
    parts.by,
    parts.window,
    parts.grain,
    parts.top,
    parts.order,
    parts.count,
    parts.compare,
    parts.share,
  ].some(Boolean);
  const asks = hints.has('question') || hints.has('look') || KOREAN_QUESTION.test(text);
  const [verb] = ENGLISH_ORDER.exec(text) ?? [];
  const isFollowUpVerb = /add|include|drop|remove|clear|skip|limit|get/i.test(verb ?? '') && subject.kind === 'dataset';
  if (
    verb !== undefined &&
    !isFollowUpVerb &&
    (parts.where !== undefined || subject.kind === 'resource' || !isArranged)
  )
    return true;
  if (asks) return false;
  // "We need an MX record" asks for one to be made.
  if (!isArranged && (isDoubtful || (hints.has('wish') && subject.kind === 'resource'))) return true;
  if (KOREAN_ORDER.test(text) && !isArranged && parts.where !== undefined) return true;
  if (subject.kind === 'dataset' || isArranged) return false;
  const form = { of: subject.name, ...parts };
  const endsInValue = parts.scope !== undefined && loose.at(-1)?.sense.kind === 'condition' && !draft.isNamed;
  return (
    endsInValue ||
    (parts.where ?? []).some(
      (condition) =>
        isAboutOneThing(form, subject, condition) ||
        (parts.scope === 'all' && subject.scope === 'self' && !/with|that|[진된인는]\s/i.test(text)),
    )
  );
}

/** "What was the SSL mode?" asks for a history that a list of today's things does not have. */
export function asksOfThePast({ subject, hints }: Draft, { where = [], show = [], order }: Parts): boolean {
  const isDated = [...where.map(({ field }) => field), ...show, order?.by ?? ''].some(
    (name) => subject.fields[name]?.type === 'time',
  );
  return hints.has('past') && subject.kind === 'resource' && !subject.time && !isDated;
}
