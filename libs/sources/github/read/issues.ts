import { z } from 'zod';
import type { Run } from '#libs/sources/kit';
import type { Issue } from '../catalog/api.ts';
import type { Client, Query } from './client.ts';

export const MAX_ROWS = 3_000;
const PAGE_SIZE = 100;
/** GitHub lists pull requests and issues together, so finding a few wanted rows could take very many pages. */
const MAX_PAGES = 50;

export const Login = z.object({ login: z.string() }).transform(({ login }) => login);
const Someone = Login.nullable().default(null);
const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

/**
 * An issue with the account that closed it. `closed_by` is guaranteed only when the issue is read singly, not in a
 * list.
 */
export type FullIssue = Issue & { closed_by?: string | null | undefined };

export const IssueReply = z
  .object({
    number: z.int(),
    title: z.string(),
    body: Text,
    state: z.enum(['open', 'closed']),
    state_reason: z.string().nullable().default(null),
    user: Someone,
    labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
    assignees: z.array(Login).nullish(),
    comments: z.int(),
    pull_request: z.object({}).nullish(),
    created_at: z.string(),
    updated_at: z.string(),
    closed_at: z.string().nullable(),
    closed_by: Login.nullish(),
    html_url: z.url({ protocol: /^https?$/ }),
  })
  .transform(({ user, assignees, pull_request, html_url, ...same }): FullIssue => ({
    ...same,
    author: user,
    assignees: assignees ?? [],
    is_pull_request: Boolean(pull_request),
    url: html_url,
  }));

const Comment = z
  .object({ id: z.number(), user: Someone, body: Text, created_at: z.string() })
  .transform(({ user, ...same }) => ({ ...same, author: user }));

interface Listing<Row> {
  query: Query;
  limit: number;
  /** The row's id, or undefined for a row that is not wanted. */
  rowId: (row: Row) => number | undefined;
}

export interface Issues {
  one(number: number): Promise<FullIssue>;
  list(
    query: Query,
    options: { limit: number; pullRequests: boolean },
  ): Promise<{ issues: Issue[]; truncated: boolean }>;
  comments(number: number, limit: number): Promise<{ comments: z.infer<typeof Comment>[]; truncated: boolean }>;
}

export const issuesPath = (repository: string): string => `/repos/${repository}/issues`;

/** Makes the functions that read one repository's issues. If a list is cut, the result is marked incomplete. */
export function repositoryIssues(client: Client, repository: string, run: Run): Issues {
  const base = issuesPath(repository);

  async function pages<Row>(
    path: string,
    row: z.ZodType<Row>,
    { query, limit, rowId }: Listing<Row>,
  ): Promise<{ rows: Row[]; truncated: boolean }> {
    // Rows are stored by id, because a row that is added between two requests makes another row appear on both pages.
    const found = new Map<number, Row>();
    let next: Query | undefined = { ...query, per_page: String(PAGE_SIZE) };
    for (let page = 0; next && page < MAX_PAGES && found.size <= limit; page++) {
      const reply: { data: Row[]; next: Query | undefined } = await client.get(run, path, z.array(row), {
        query: next,
        resource: path,
      });
      for (const one of reply.data) {
        const key = rowId(one);
        if (key !== undefined) found.set(key, one);
      }
      ({ next } = reply);
    }
    const rows = [...found.values()].slice(0, limit);
    const truncated = next !== undefined || found.size > limit;
    if (truncated) {
      run.incomplete({
        en: `GitHub has more at ${path}. Only the first ${rows.length} were read.`,
        ko: `GitHub의 ${path}에 항목이 더 있습니다. 처음 ${rows.length}건만 조회했습니다.`,
      });
    }
    return { rows, truncated };
  }

  return {
    one: async (number) =>
      (await client.get(run, `${base}/${number}`, IssueReply, { resource: `${base}/${number}` })).data,
    async list(query, { limit, pullRequests }) {
      const rowId = (issue: Issue): number | undefined =>
        issue.is_pull_request === pullRequests ? issue.number : undefined;
      const { rows, truncated } = await pages(base, IssueReply, { query, limit, rowId });
      return { issues: rows, truncated };
    },
    async comments(number, limit) {
      const { rows, truncated } = await pages(`${base}/${number}/comments`, Comment, {
        query: {},
        limit,
        rowId: ({ id }) => id,
      });
      return { comments: rows, truncated };
    },
  };
}
