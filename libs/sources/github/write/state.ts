import { z } from 'zod';
import { refusal, type Phrase } from '#libs/base';
import type { Preview } from '#libs/messages';
import type { Operation } from '#libs/sources/kit';
import type { FullIssue } from '../read/issues.ts';
import { receiptOf, type Site } from './site.ts';

/** An operation, less its wait for the rate limit. */
export type Procedure = Omit<Operation, 'reserve'>;

export const Memo = z.object({ login: z.string() });

interface Move {
  number: number;
  to: { state: 'open' | 'closed'; state_reason: string };
  /** Why an undo must leave the issue alone. Absent for a step that is no undo. */
  objection?: (issue: FullIssue) => Phrase | undefined;
}

/** Closes or reopens one issue. */
export function moveIssue(site: Site, { number, to, objection }: Move): Procedure {
  const name = `${site.repository}#${number}`;

  /** An issue's own words go in the diff alone, where whatever cannot be seen is spelt out. */
  function previewOf({ title, author, state, assignees }: FullIssue): Preview {
    const assigned = assignees.join(', ');
    return {
      title:
        to.state === 'open'
          ? { en: `Reopen the issue ${name}`, ko: `이슈 ${name} 다시 열기` }
          : { en: `Close the issue ${name}`, ko: `이슈 ${name} 닫기` },
      before: { title, author, state },
      after: { title, author, ...to },
      warnings:
        assigned && to.state === 'closed'
          ? [{ en: `It is assigned to ${assigned}.`, ko: `담당자가 있는 이슈입니다: ${assigned}` }]
          : [],
      highRisk: false,
    };
  }

  return {
    async inspect() {
      const [issue, login] = await Promise.all([site.issue(number), site.login()]);
      if (issue.is_pull_request) {
        throw refusal('github_pull_request', {
          en: `${name} is a pull request, and I close only issues.`,
          ko: `${name} 항목은 풀 리퀘스트입니다. 이슈만 닫을 수 있습니다.`,
        });
      }
      const preview = previewOf(issue);
      if (issue.state === to.state)
        return { preview: { ...preview, after: preview.before, warnings: [] }, inPlace: receiptOf(issue) };
      const reason = objection?.(issue);
      if (reason) throw refusal('undo_changed', reason);
      return { preview, memo: { login } };
    },
    send: () => site.update(number, to),
    async readBack({ memo }) {
      const issue = await site.issue(number);
      if (issue.state !== to.state) return 'absent';
      return issue.state === 'open' || issue.closed_by === Memo.parse(memo).login ? receiptOf(issue) : 'unknown';
    },
  };
}
