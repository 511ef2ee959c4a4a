import { OpsError, type Phrase } from '#libs/base';
import { isApprover } from '#libs/changes';
import { sourcesUsed, requestText, type Reply } from '#libs/messages';
import { CONCEALED } from '#libs/privacy';
import type { Service, AuditSubject } from '#libs/runtime';
import { RecipeName, openExamples, openRecipeStore, readTeam, type SavedRecipe, type RecipeStore } from '#libs/team';

const MAX_PHRASE_CHARS = 200;
/**
 * Matches a personal-data token. A token means nothing outside its conversation, so an example keeps only the kind, as
 * in [EMAIL].
 */
const TOKEN = /\[([A-Z]+)_[\da-f]{12}\]/g;
const FIXED_DATE = /\b\d{4}-\d\d-\d\d/;

export const RATED = {
  good: { en: 'Noted as a good answer.', ko: '좋은 답변으로 기록했습니다.' },
  bad: {
    en: 'Noted as a bad answer. It will not be used as an example.',
    ko: '잘못된 답변으로 기록했습니다. 예시로 쓰지 않습니다.',
  },
};

const REASONS = {
  notApprover: {
    en: 'Only an approver can save or remove a team recipe.',
    ko: '팀 레시피는 승인자만 저장하거나 삭제할 수 있습니다.',
  },
  badName: {
    en: 'A name is up to 40 lower-case letters, digits and underscores, such as daily_signups.',
    ko: '이름은 영문 소문자, 숫자, 밑줄로 40자 이내여야 합니다(예: daily_signups).',
  },
  already: {
    en: 'A recipe gave that answer, so there is nothing to save.',
    ko: '이미 레시피로 답한 질문이어서 저장할 내용이 없습니다.',
  },
  notOneRun: {
    en: 'Only a complete answer that one program gave, with no change in it, can be saved.',
    ko: '프로그램 하나로 끝까지 답한 조회만 저장할 수 있습니다.',
  },
  personal: {
    en: 'That question or its program holds personal data or a secret, so it is not saved.',
    ko: '질문이나 프로그램에 개인정보 또는 비밀 값이 있어 저장하지 않습니다.',
  },
  dated: {
    en: 'That program has a fixed date in it, so it would give the same old answer every time. Write it as a recipe file.',
    ko: '프로그램에 날짜가 고정되어 있어 항상 같은 기간만 답하게 됩니다. 레시피 파일로 작성하세요.',
  },
  noPhrase: {
    en: `Give the words that should run it, in up to ${MAX_PHRASE_CHARS} characters.`,
    ko: `이 레시피를 실행할 문구를 ${MAX_PHRASE_CHARS}자 이내로 함께 적어 주세요.`,
  },
};

/**
 * Ratings and saved recipes, with which people improve opsgate's answers. A well-rated program becomes an example for
 * the model, and an approver can save a program as a team recipe. The caller must have checked that `by` may see the
 * reply.
 */
export interface Reviews {
  rate(reply: Reply, by: AuditSubject, good: boolean): Promise<void>;
  /** `phrase` is the words that will run the recipe. By default it is the original question. */
  save(reply: Reply, by: AuditSubject, name: string, phrase?: string): Promise<SavedRecipe>;
  /** Returns the one program that gave an answer. Throws unless it may be stored and run again. */
  programOf(reply: Reply): string;
  remove(by: AuditSubject, name: string): Promise<void>;
  recipeStore: Pick<RecipeStore, 'recipes' | 'saved'>;
  reseal(): Promise<unknown>;
}

const refusal = (reason: Phrase): OpsError => new OpsError(reason, { code: 'review_refused', failure: 'refused' });

export function createReviews(
  options: Pick<Service, 'redis' | 'policy' | 'env' | 'sealer' | 'tokenizer' | 'trail'>,
): Reviews {
  const { redis, policy, env, sealer } = options;
  const examples = openExamples(redis, sealer('team'));
  const recipeStore = openRecipeStore(redis, sealer('team'), readTeam(env).recipes);

  function record(by: AuditSubject, kind: 'feedback' | 'recipe', detail: Record<string, unknown>): Promise<void> {
    const trail = options.trail(by);
    trail.add(kind, detail);
    return trail.flush();
  }

  function requireImpersonal({ request }: Reply, kept: string): void {
    if (options.tokenizer(request).tokenize(kept) !== kept || kept.match(CONCEALED)) throw refusal(REASONS.personal);
  }

  function programOf(reply: Reply): string {
    const { request, status, programs = [], data, evidence } = reply;
    const [program, ...more] = 'code' in request.input ? [request.input.code] : programs;
    const whole = status === 'answered' && evidence.complete && data !== undefined;
    if (!whole || program === undefined || more.length > 0) throw refusal(REASONS.notOneRun);
    requireImpersonal(reply, program);
    if (FIXED_DATE.test(program)) throw refusal(REASONS.dated);
    return program;
  }

  return {
    programOf,
    recipeStore,
    reseal: () => Promise.all([recipeStore.reseal(), examples.reseal()]),
    async rate(reply, by, good) {
      const { request, route, status, programs: [program] = [] } = reply;
      await record({ ...by, id: request.id }, 'feedback', { good });
      if (!good) await examples.remove(request.id);
      if (!good || route !== 'model' || status !== 'answered' || program === undefined) return;
      const tokenizer = options.tokenizer(request);
      const anonymous = (text: string): string => tokenizer.tokenize(text).replace(TOKEN, '[$1]');
      const sources = sourcesUsed(reply);
      await examples.add({
        id: request.id,
        question: anonymous(requestText(request)),
        program: anonymous(program),
        sources,
      });
    },

    async save(reply, by, givenName, givenPhrase) {
      const { request, route } = reply;
      if (!isApprover(by.asker, policy)) throw refusal(REASONS.notApprover);
      const name = RecipeName.safeParse(givenName).data;
      if (name === undefined) throw refusal(REASONS.badName);
      if (route === 'recipe') throw refusal(REASONS.already);
      const program = programOf(reply);
      const phrase = givenPhrase?.trim() || ('text' in request.input ? request.input.text : '');
      if (phrase === '' || phrase.length > MAX_PHRASE_CHARS) throw refusal(REASONS.noPhrase);
      requireImpersonal(reply, phrase);
      const saved = await recipeStore.save({ name, phrase, program, savedBy: by.asker.id });
      await record(by, 'recipe', { change: 'saved', name, phrase, hash: saved.hash, from: request.id });
      return saved;
    },

    async remove(by, givenName) {
      if (!isApprover(by.asker, policy)) throw refusal(REASONS.notApprover);
      const name = givenName.trim().toLowerCase();
      if (!(await recipeStore.remove(name))) {
        throw refusal({
          en: `No saved recipe is named ${name}. One that a file defines is removed with its file.`,
          ko: `저장된 레시피 중 ${name} 이름은 없습니다. 파일로 정의한 레시피는 그 파일을 지워야 합니다.`,
        });
      }
      await record(by, 'recipe', { change: 'removed', name });
    },
  };
}
