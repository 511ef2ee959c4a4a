import { counted } from '#libs/base';
import { formatCount } from '#libs/messages';
import { USAGE_QUERIES } from '#libs/runtime';
import { defineRecipe } from '#libs/sources/kit';
import { RANGE, type AuditLog } from './api.ts';
import { orElse, PeriodParams } from './period.ts';

export const botUsage = defineRecipe({
  name: 'bot.usage',
  topics: ['bot'],
  summary: { en: "This bot's model tokens and answers; today by default", ko: '이 봇의 모델 토큰 사용량과 답변 수' },
  example: { en: 'token usage today', ko: '오늘 토큰 사용량' },
  returns: '{tokens,modelCalls,answers:{recipe,model,code}}',
  params: PeriodParams,

  async run(log: AuditLog, params) {
    const window = log.window(orElse(params, { period: 'today' }));
    const [tokens, calls, answers] = await Promise.all([
      log.totals(USAGE_QUERIES.tokens(RANGE), window),
      log.totals(USAGE_QUERIES.modelCalls(RANGE), window),
      log.totals(USAGE_QUERIES.answersByRoute(RANGE), window),
    ]);
    const total = (series: typeof tokens): number => series.reduce((sum, { value }) => sum + value, 0);
    const by = (route: string): number => total(answers.filter(({ labels }) => labels.route === route));
    return {
      tokens: total(tokens),
      modelCalls: total(calls),
      answers: { recipe: by('recipe'), model: by('model'), code: by('code') },
    };
  },

  present({ tokens, modelCalls, answers }, { language }) {
    const headline = {
      en: `I used ${counted(tokens, 'model token')} in ${counted(modelCalls, 'call')}.`,
      ko: `모델 호출 ${formatCount(modelCalls)}회에 토큰 ${formatCount(tokens)}개를 사용했습니다.`,
    };
    const facts = [
      [{ en: 'Answers by recipe, with no model', ko: '모델 없이 레시피로 한 답변' }, answers.recipe],
      [{ en: 'Answers by the model', ko: '모델로 한 답변' }, answers.model],
      [{ en: "Answers by a caller's program", ko: '호출자의 프로그램으로 한 답변' }, answers.code],
    ] as const;
    return {
      headline: headline[language],
      facts: facts.map(([label, count]) => ({ label: label[language], value: formatCount(count) })),
    };
  },
});
