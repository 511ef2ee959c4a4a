// Closes and reopens issues. Undoing a creation closes the issue, and undoing a closure reopens it.
import { z } from 'zod';
import { refusal, type Phrase } from '#libs/base';
import type { Preview } from '#libs/messages';
import type { Operation, UndoArgs } from '#libs/sources/kit';
import { CloseArgs } from '../catalog/actions.ts';
import type { FullIssue } from '../read/issues.ts';
import { Proof, toReceipt, type WritableRepository } from './repository.ts';

/** An operation without its wait for the rate limit, which `index.ts` adds. */
export type Procedure = Omit<Operation, 'reserve'>;

/**
 * Stores the login of the writing account before the send, so that our change can later be told from someone else's.
 */
export const Memo = z.object({ login: z.string() });

interface StateChange {
  number: number;
  to: { state: 'open' | 'closed'; state_reason: string };
  /**
   * Returns the reason why an undo must leave the issue alone, if there is one. Absent when the step is not an undo.
   */
  objection?: (issue: FullIssue) => Phrase | undefined;
}

/** Closes or reopens one issue. */
export function setIssueState(target: WritableRepository, { number, to, objection }: StateChange): Procedure {
  const name = `${target.repository}#${number}`;

  /** The issue's title is untrusted, so it appears only in the diff, where invisible characters are spelt out. */
  function toPreview({ title, author, state, assignees }: FullIssue): Preview {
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
      const [issue, login] = await Promise.all([target.issue(number), target.login()]);
      if (issue.is_pull_request) {
        throw refusal('github_pull_request', {
          en: `${name} is a pull request, and I close only issues.`,
          ko: `${name} 항목은 풀 리퀘스트입니다. 이슈만 닫을 수 있습니다.`,
        });
      }
      const preview = toPreview(issue);
      if (issue.state === to.state)
        return { preview: { ...preview, after: preview.before, warnings: [] }, inPlace: toReceipt(issue) };
      const reason = objection?.(issue);
      if (reason) throw refusal('undo_changed', reason);
      return { preview, memo: { login } };
    },
    send: () => target.update(number, to),
    async readBack({ memo }) {
      const issue = await target.issue(number);
      if (issue.state !== to.state) return 'absent';
      return issue.state === 'open' || issue.closed_by === Memo.parse(memo).login ? toReceipt(issue) : 'unknown';
    },
  };
}

const NOT_OURS = {
  en: 'Someone else closed it, or it was reopened and closed again since.',
  ko: '다른 사람이 닫았거나, 그 뒤에 다시 열렸다가 닫힌 이슈입니다.',
};

export function close(target: WritableRepository, args: unknown): Procedure {
  const { number, reason } = CloseArgs.parse(args);
  return setIssueState(target, { number, to: { state: 'closed', state_reason: reason } });
}

export function undoClose(target: WritableRepository, { args, proof, memo }: UndoArgs): Procedure {
  const { number, reason } = CloseArgs.parse(args);
  return setIssueState(target, {
    number,
    to: { state: 'open', state_reason: 'reopened' },
    objection({ closed_by, closed_at, state_reason }) {
      const isOurs = closed_by === Memo.parse(memo).login && closed_at === Proof.parse(proof).closed_at;
      return isOurs && state_reason === reason ? undefined : NOT_OURS;
    },
  });
}
