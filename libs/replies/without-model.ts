import type { Language, Phrase } from '#libs/base';
import { findFault, sayForm } from '#libs/forms';
import type { Choice, Classified, Form, ReplyBody, Scope } from '#libs/messages';
import { exampleIn, subjectsOf, type Catalog } from '#libs/sources/kit';

const NO_MODEL = {
  en: 'That question needs a model, and none is connected. An admin can connect one by setting LLM_BASE_URL, LLM_API_KEY and LLM_MODEL.',
  ko: '이 질문에는 모델이 필요한데 연결된 모델이 없습니다. 관리자가 LLM_BASE_URL, LLM_API_KEY, LLM_MODEL을 설정하면 연결됩니다.',
};
const OFFER = {
  en: 'I understood only a part of it. Is this what you meant? Say "yes" in this conversation for number 1.',
  ko: '질문의 일부만 이해했습니다. 다음과 같은 뜻인가요? 1번이 맞으면 이 대화에서 "네"라고 답해 주세요.',
};
const MAX_OFFERS = 3;
const LEAD = { en: 'These work without a model:', ko: '다음과 같이 요청하면 모델 없이 처리할 수 있습니다:' };
const MORE = {
  en: 'Say "help" for examples of questions that need no model.',
  ko: '"도움말"을 입력하면 모델 없이 답할 수 있는 질문의 예를 볼 수 있습니다.',
};

interface Unanswered extends Pick<Classified, 'request' | 'nearest' | 'nearestForms' | 'scope'> {
  /** The sources that the asker is granted. A caller that knows which sources are connected passes only those. */
  granted: { catalog: Catalog }[];
  defaults?: Scope;
}

/**
 * Builds the reply to a request that needs a model when no model can answer. The reply says why. It offers the
 * nearest readings to confirm, or else suggests similar requests that need no model.
 */
export function replyWithoutModel(unanswered: Unanswered, reason: Phrase = NO_MODEL): ReplyBody {
  const { request, nearest, nearestForms = [], granted, defaults, scope } = unanswered;
  const { language } = request;
  const sources = granted.map(({ catalog }) => catalog);
  const choices = offers(nearestForms, sources, language);
  if (choices.length > 0) {
    const readings = [OFFER[language], ...choices.map(({ label }) => label)].join('\n');
    return { status: 'failed', answer: { headline: reason[language], paragraphs: [readings] }, choices };
  }

  const examples = nearest.flatMap((name) =>
    sources.flatMap((source) => {
      const recipe = [...source.recipes, ...(source.changes?.recipes ?? [])].find((each) => each.name === name);
      return recipe ? `• ${exampleIn({ ...defaults, ...scope }, source, recipe.example[language])}` : [];
    }),
  );
  const usages = nearest.flatMap((name) => sources.flatMap(({ phrasing }) => phrasing.orders?.usage[name] ?? []));
  const suggestions = examples.length > 0 ? [[LEAD[language], ...examples].join('\n')] : [];
  const paragraphs = [...usages.map((usage) => usage[language]), ...suggestions, MORE[language]];
  return { status: 'failed', answer: { headline: reason[language], paragraphs } };
}

/** Numbers the forms that these sources can read, and says each in words. */
function offers(forms: Form[], sources: Catalog[], language: Language): Choice[] {
  const subjects = subjectsOf(sources);
  return forms
    .flatMap((form) => {
      const subject = subjects.find(({ name }) => name === form.of);
      return subject && !findFault(form, subject) ? { form, reading: sayForm(form, subject, language) } : [];
    })
    .slice(0, MAX_OFFERS)
    .map(({ form, reading }, index) => ({ label: `${index + 1}. ${reading}`, form }));
}
