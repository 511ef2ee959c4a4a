// The reader: the functions that a program can call, and the API that recipes use. A write only adds a step to the
// plan.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { anonymized } from '#libs/privacy';
import { predicted } from '#libs/sandbox';
import {
  defineFunction,
  limitOption,
  requireRecipe,
  type AskModelAbout,
  type Change,
  type Planned,
  type Reader,
  type ReaderOptions,
  type Run,
  type Session,
} from '#libs/sources/kit';
import { closeIssue, Closing, createIssue, Draft } from '../catalog/actions.ts';
import type { GitHubApi, RepositoryApi } from '../catalog/api.ts';
import { changeRecipes } from '../catalog/recipes/changes.ts';
import { IssueNumber, RepositoryName } from '../catalog/policy.ts';
import { triage } from '../catalog/recipes/triage.ts';
import { repositoryIssues, issuesPath, MAX_ROWS, type Issues } from './issues.ts';
import { listedRepositories, repositoryNames, notListed, type ListedRepository } from './repositories.ts';

const Limit = z.strictObject({ limit: limitOption(300, MAX_ROWS) });
const IssueOptions = Limit.extend({
  state: z.enum(['open', 'closed', 'all']).default('open'),
  labels: z
    .array(z.string().regex(/^[^,]{1,50}$/, 'GitHub cannot filter by this label'))
    .max(20)
    .default([]),
  since: z.union([z.iso.datetime({ offset: true }), z.iso.date()]).optional(),
  pull_requests: z.boolean().default(false),
});

export function createReader(options: Pick<ReaderOptions, 'instances' | 'policy'>): Reader {
  const listed = listedRepositories(options);
  return { open: (run, askModel) => openSession(listed, run, askModel) };
}

function openSession(listed: ListedRepository[], run: Run, askModel: AskModelAbout | undefined): Session {
  async function repository(name: string | undefined): Promise<RepositoryApi & Issues> {
    run.requireGrant('github');
    if (name === undefined && listed.length > 1) throw whichRepository(listed);
    const found = listed.find((known) => name === undefined || known.name === name);
    if (found) return openRepository(found, run);
    const call = { class: 'forbidden', summary: `/repos/${name ?? ''}`, reason: notListed(listed) } as const;
    return run.pass({ source: 'github', instance: 'default' }, call, (never: never) => never);
  }
  const api: GitHubApi = { run, askModel, repository };

  return {
    functions: {
      'github.issues': defineFunction(
        'github.issues',
        [RepositoryName, IssueOptions],
        async (name, { state, labels, since, limit, pull_requests }) => {
          const query = {
            state,
            ...(labels.length > 0 && { labels: labels.join() }),
            ...(since && { since: new Date(since).toISOString().replace(/\.\d+/, '') }),
          };
          return (await repository(name)).list(query, { limit, pullRequests: pull_requests });
        },
      ),
      'github.issue': defineFunction('github.issue', [RepositoryName, IssueNumber], async (name, number) =>
        (await repository(name)).one(number),
      ),
      'github.comments': defineFunction(
        'github.comments',
        [RepositoryName, IssueNumber, Limit],
        async (name, number, { limit }) => (await repository(name)).comments(number, limit),
      ),
      'github.createIssue': defineFunction('github.createIssue', [RepositoryName, Draft], async (name, draft) =>
        (await repository(name)).create(draft),
      ),
      'github.closeIssue': defineFunction(
        'github.closeIssue',
        [RepositoryName, IssueNumber, Closing],
        async (name, number, closing) => (await repository(name)).close(number, closing),
      ),
    },
    runRecipe: (_, params) => triage.answer(api, params, run),
    planRecipe: async (name, params) => requireRecipe(changeRecipes, name).plan(api, params),
    describe: async () => `GitHub repositories: ${repositoryNames(listed) || 'none'}.`,
  };
}

function openRepository({ name, instance, client }: ListedRepository, run: Run): RepositoryApi & Issues {
  const issues = repositoryIssues(client, name, run);
  const path = issuesPath(name);
  const exactly = (resource: string): RegExp => new RegExp(`^${RegExp.escape(resource)}$`);

  function plan(change: Change): Planned {
    run.requireChanges({ source: 'github', instance, summary: change.summary });
    return run.plan({ source: 'github', instance }, change);
  }

  return {
    ...issues,
    name,
    openIssues: () => issues.list({ state: 'open', direction: 'asc' }, { limit: MAX_ROWS, pullRequests: false }),
    create(draft) {
      const [title, body] = [anonymized(draft.title), anonymized(draft.body ?? '')];
      return plan({
        action: createIssue.name,
        args: { repository: name, title, body },
        summary: `POST ${path}`,
        target: `${path}/${title}`,
        affects: [exactly(path)],
        prediction: predicted({ title, state: 'open' }),
      });
    },
    close: (number, closing) =>
      plan({
        action: closeIssue.name,
        args: { repository: name, number, ...closing },
        summary: `PATCH ${path}/${number}`,
        target: `${path}/${number}`,
        affects: [exactly(path), exactly(`${path}/${number}`)],
        prediction: predicted({ number, state: 'closed' }),
      }),
  };
}

function whichRepository(listed: ListedRepository[]): OpsError {
  return new OpsError(
    {
      en: `Which repository? Say it again with one of: ${repositoryNames(listed)}.`,
      ko: `어느 저장소인가요? 다음 중 하나를 넣어 다시 요청해 주세요: ${repositoryNames(listed)}`,
    },
    { code: 'repository_missing', failure: 'clarify' },
  );
}
