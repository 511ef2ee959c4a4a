import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Receipt, Run, SendResult } from '#libs/sources/kit';
import type { Client } from '../read/client.ts';
import { UNCLEAR_CODES } from '../read/failures.ts';
import { IssueReply, repositoryIssues, issuesPath, Login, type FullIssue } from '../read/issues.ts';
import type { ListedRepository } from '../read/repositories.ts';

const Settings = z.object({ private: z.boolean(), archived: z.boolean(), has_issues: z.boolean() });

/** What an undo needs to find an issue, and to tell that it is as we left it. */
export const Proof = z.object({ number: z.int(), closed_at: z.string().nullable() });

/** The reads and writes that a step can make in one repository. */
export interface WritableRepository {
  repository: string;
  /** The account that the write token belongs to. */
  login(): Promise<string>;
  settings(): Promise<z.infer<typeof Settings>>;
  issue(number: number): Promise<FullIssue>;
  /** The latest 100 issues that this account opened, newest first. */
  latestBy(login: string): Promise<FullIssue[]>;
  create(fields: { title: string; body: string }): Promise<SendResult>;
  update(number: number, fields: { state: 'open' | 'closed'; state_reason: string }): Promise<SendResult>;
}

export function openWritable(
  { name, client }: ListedRepository,
  writer: Client,
  login: WritableRepository['login'],
  run: Run,
): WritableRepository {
  const path = issuesPath(name);

  async function send(method: 'POST' | 'PATCH', target: string, fields: object): Promise<SendResult> {
    try {
      return { kind: 'applied', receipt: toReceipt(await writer.send(method, target, IssueReply, fields)) };
    } catch (error) {
      if (!(error instanceof OpsError)) throw error;
      if (error.code === 'rate_limited') return { kind: 'throttled', retryAfterMs: error.retryAfterMs };
      return UNCLEAR_CODES.has(error.code)
        ? { kind: 'unclear', reason: NO_CLEAR_ANSWER }
        : { kind: 'rejected', reason: error.phrase };
    }
  }

  return {
    repository: name,
    login,
    settings: async () => (await client.get(run, `/repos/${name}`, Settings)).data,
    issue: (number) => repositoryIssues(client, name, run).one(number),
    async latestBy(creator) {
      const { data } = await client.get(run, path, z.array(IssueReply), {
        query: { creator, state: 'all', per_page: '100' },
      });
      return data.filter((issue) => !issue.is_pull_request);
    },
    create: (fields) => send('POST', path, fields),
    update: (number, fields) => send('PATCH', `${path}/${number}`, fields),
  };
}

const NO_CLEAR_ANSWER = { en: 'GitHub gave no clear answer.', ko: 'GitHub에서 분명한 응답을 받지 못했습니다.' };

export async function readLogin(writer: Client, run: Run): Promise<string> {
  return (await writer.get(run, '/user', Login)).data;
}

export function toReceipt({ number, title, state, url, closed_at }: FullIssue): Receipt {
  return { response: { number, title, state, url }, proof: { number, closed_at } };
}
