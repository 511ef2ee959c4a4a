// What GitHub's recipes may call. The reader implements it.
import type { z } from 'zod';
import type { AskModelAbout, Planned, Run } from '#libs/sources/kit';
import type { Closing, Draft } from './actions.ts';

/** An issue or a pull request, as programs and recipes see it. */
export interface Issue {
  number: number;
  title: string;
  body: string;
  state: 'open' | 'closed';
  state_reason: string | null;
  /** Null if the author's account was deleted. A bot's name ends in `[bot]`. */
  author: string | null;
  labels: string[];
  assignees: string[];
  comments: number;
  is_pull_request: boolean;
  created_at: string;
  updated_at: string;
  closed_at: string | null;
  url: string;
}

/** One listed repository, as a recipe sees it. Every call passes the gate. */
export interface RepositoryApi {
  name: string;
  /** Lists the open issues, oldest first, without pull requests. */
  openIssues(): Promise<{ issues: Issue[]; truncated: boolean }>;
  create(draft: z.input<typeof Draft>): Planned;
  close(number: number, closing: z.input<typeof Closing>): Planned;
}

export interface GitHubApi {
  run: Run;
  askModel: AskModelAbout | undefined;
  /** Throws for a repository that the policy does not list. The name may be left out when only one is listed. */
  repository(name: string | undefined): Promise<RepositoryApi>;
}
