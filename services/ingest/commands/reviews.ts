// The commands that rate the last answer, show its code, and save, list or remove team recipes.
import { counted, OpsError } from '#libs/base';
import { textReply, buildTable, type Reply, type Turn } from '#libs/messages';
import { slots } from '#libs/understanding';
import { refuseIfPrivate } from '../replies/private-replies.ts';
import type { Results } from '../results/results.ts';
import { RATED } from '../reviews/reviews.ts';
import { codeAnswer, whyCodeIsWithheld } from '../reviews/show-code.ts';
import { command, SHOW, type Command } from './command.ts';

const SHORT_HASH = 12;

async function lastAnswer(results: Pick<Results, 'read'>, history: Turn[]): Promise<Reply> {
  const id = history.at(-1)?.id;
  const reply = id === undefined ? undefined : await results.read(id);
  if (reply) return reply;
  throw new OpsError(
    {
      en: 'This conversation has no answer from the last day to refer to.',
      ko: '이 대화에는 최근 하루 안의 답변이 없습니다.',
    },
    { code: 'no_answer', failure: 'clarify' },
  );
}

function rate(good: boolean): Command['run'] {
  return async ({ results, reviews }, request, _, history) => {
    await reviews.rate(await lastAnswer(results, history), request, good);
    return textReply('answered', RATED[good ? 'good' : 'bad'], request);
  };
}

export const reviewCommands: Command[] = [
  {
    name: 'answer.good',
    intent: 'other',
    says: { en: '(thumb|thumbs) up, good answer', ko: '좋은 답변' },
    example: { en: 'good answer', ko: '좋은 답변' },
    run: rate(true),
  },
  {
    name: 'answer.bad',
    intent: 'other',
    says: { en: '(thumb|thumbs) down, (bad|wrong) answer', ko: '(틀린|나쁜) 답변' },
    example: { en: 'wrong answer', ko: '틀린 답변' },
    run: rate(false),
  },
  {
    name: 'answer.code',
    intent: 'read',
    says: { en: 'show (me|) (the|) (code|program)', ko: `(실행|실행한|) 코드 (보기|) ${SHOW.ko}` },
    example: { en: 'show code', ko: '코드 보기' },
    async run({ results }, request, _, history) {
      const reply = await lastAnswer(results, history);
      refuseIfPrivate(reply);
      const refusal = whyCodeIsWithheld(request.asker, reply);
      return refusal
        ? textReply('refused', refusal, request)
        : { status: 'answered', answer: codeAnswer(reply, request.language) };
    },
  },
  command({
    name: 'recipes.save',
    intent: 'write',
    says: {
      en: 'save (this|that|it|) as ((a|) (team|) recipe|) {name} (: {phrase}|)',
      ko: '(팀|) 레시피 (로|) 저장 {name} (: {phrase}|), {name} ((이름|) (으로|로)|) (팀|) 레시피로 저장',
    },
    slots: { name: slots.id, phrase: slots.text },
    example: { en: 'save as open_rooms: open rooms', ko: '레시피로 저장 open_rooms' },
    async run({ results, reviews }, request, { name = '', phrase }, history) {
      const saved = await reviews.save(await lastAnswer(results, history), request, name, phrase);
      const pin = saved.hash.slice(0, SHORT_HASH);
      const text = {
        en: `Saved as ${saved.name} (${pin}). "${saved.phrase}" or "run ${saved.name}" now runs that program with no model.`,
        ko: `${saved.name} 레시피로 저장했습니다(${pin}). 이제 "${saved.phrase}" 또는 "run ${saved.name}" 입력 시 모델 없이 이 프로그램을 실행합니다.`,
      };
      return textReply('answered', text, request);
    },
  }),
  command({
    name: 'recipes.remove',
    intent: 'write',
    says: {
      en: '(remove|delete|forget) (the|) (team|saved|) recipe {name}',
      ko: '(팀|) 레시피 삭제 {name}, {name} (팀|) 레시피 삭제',
    },
    slots: { name: slots.id },
    example: { en: 'remove recipe open_rooms', ko: '레시피 삭제 open_rooms' },
    async run({ reviews }, request, { name = '' }) {
      await reviews.remove(request, name);
      return textReply(
        'answered',
        { en: `Removed the recipe ${name}.`, ko: `${name} 레시피를 삭제했습니다.` },
        request,
      );
    },
  }),
  {
    name: 'recipes.list',
    intent: 'read',
    says: { en: `${SHOW.en} (team|saved|) recipes`, ko: `(팀|저장된|) 레시피 (목록|리스트) ${SHOW.ko}` },
    example: { en: 'list recipes', ko: '레시피 목록' },
    async run({ reviews: { recipeStore } }, { language }) {
      const [recipes, saved] = await Promise.all([recipeStore.recipes(), recipeStore.saved()]);
      const rows = recipes.map((recipe) => ({
        ...recipe,
        stored: saved.find(({ program }) => program === recipe.program),
      }));
      const table = buildTable(
        rows,
        [
          [{ en: 'Name', ko: '이름' }, ({ name }) => name.slice(name.indexOf('.') + 1)],
          [{ en: 'Say', ko: '문구' }, ({ phrases }) => phrases[0]],
          [
            { en: 'Saved by', ko: '저장한 사람' },
            ({ stored }) => stored?.savedBy ?? { en: 'a file', ko: '파일' }[language],
          ],
          [{ en: 'Hash', ko: '해시' }, ({ stored }) => stored?.hash.slice(0, SHORT_HASH)],
        ],
        language,
      );
      const headline = { en: `${counted(rows.length, 'team recipe')}.`, ko: `팀 레시피는 ${rows.length}개입니다.` }[
        language
      ];
      return { status: 'answered', answer: { headline, tables: rows.length > 0 ? [table] : [] } };
    },
  },
];
