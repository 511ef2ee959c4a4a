import { z } from 'zod';
import { OpsError } from '#libs/base';
import { MAX_STEPS } from '#libs/messages';
import type { ChangeRecipe, Planned } from '#libs/sources/kit';
import { Draft } from '../actions.ts';
import type { GitHubApi, RepositoryApi } from '../api.ts';
import { IssueNumber, RepositoryName } from '../policy.ts';

const InRepository = z.strictObject({ repository: RepositoryName.optional() });

function defineChangeRecipe<Params extends z.infer<typeof InRepository>>(
  description: Pick<ChangeRecipe, 'name' | 'example'>,
  params: z.ZodType<Params>,
  plan: (repository: RepositoryApi, params: Params) => Planned[],
): ChangeRecipe<GitHubApi> {
  return {
    ...description,
    params,
    async plan(api, given) {
      const { data, error } = params.safeParse(given);
      if (!error) return plan(await api.repository(data.repository), data);
      const faults = z.prettifyError(error);
      throw new OpsError(
        { en: `I cannot plan that:\n${faults}`, ko: `이 요청은 계획할 수 없습니다:\n${faults}` },
        { code: 'recipe_params', failure: 'clarify' },
      );
    },
  };
}

/** The matcher has no pattern for these recipes. The commands in `../conversation.ts` choose them. */
export const changeRecipes = [
  defineChangeRecipe(
    { name: 'issues.file', example: { en: 'file an issue for this', ko: '이 내용으로 이슈 만들어줘' } },
    InRepository.extend(Draft.shape),
    (repository, { title, body }) => [repository.create({ title, body })],
  ),
  defineChangeRecipe(
    { name: 'issues.close', example: { en: 'close acme/app#12 #15', ko: 'acme/app#12 #15 닫기' } },
    InRepository.extend({ numbers: z.array(IssueNumber).min(1).max(MAX_STEPS), notPlanned: z.boolean() }),
    (repository, { numbers, notPlanned }) =>
      [...new Set(numbers)].map((number) =>
        repository.close(number, { reason: notPlanned ? 'not_planned' : 'completed' }),
      ),
  ),
];
