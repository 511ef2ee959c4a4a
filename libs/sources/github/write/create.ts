// Creates an issue, and undoes that.
import { z } from 'zod';
import { refusal } from '#libs/base';
import type { UndoArgs } from '#libs/sources/kit';
import { CreateArgs } from '../catalog/actions.ts';
import type { Issue } from '../catalog/api.ts';
import { Proof, toReceipt, type WritableRepository } from './repository.ts';
import { Memo, setIssueState, type Procedure } from './issue-state.ts';

/**
 * `newest` is the number of our account's latest issue before the send. An issue of ours with a higher number and the
 * same text must be the issue that was sent.
 */
const CreateMemo = Memo.extend({ newest: z.int() });

const PUBLIC = {
  en: 'This repository is public: anyone can read the issue, and closing it does not hide it.',
  ko: '공개 저장소입니다. 누구나 이슈를 읽을 수 있고, 닫아도 숨겨지지 않습니다.',
};
const TOUCHED = {
  en: 'It has been edited, reopened, assigned or commented on since.',
  ko: '그 뒤에 수정되었거나, 다시 열렸거나, 담당자나 댓글이 생긴 이슈입니다.',
};

interface Content {
  title: string;
  body: string;
}

/**
 * Builds the issue's title and body. The body is wrapped in a code block that its own text cannot close, so it cannot
 * hide text, load an image or link to another issue.
 */
function issueContent(args: unknown): Content {
  const { title, body } = CreateArgs.parse(args);
  const longest = (body.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return { title, body: body && `${fence}text\n${body}\n${fence}` };
}

const hasContent = (issue: Issue, { title, body }: Content): boolean => issue.title === title && issue.body === body;

export function create(target: WritableRepository, args: unknown): Procedure {
  const { repository } = target;
  const content = issueContent(args);

  return {
    async inspect() {
      const [settings, login] = await Promise.all([target.settings(), target.login()]);
      if (settings.archived || !settings.has_issues) {
        throw refusal('github_no_issues', {
          en: `${repository} is archived or has issues turned off.`,
          ko: `${repository} 저장소는 보관되었거나 이슈 기능이 꺼져 있습니다.`,
        });
      }
      const ours = await target.latestBy(login);
      const duplicate = ours.find((issue) => issue.state === 'open' && hasContent(issue, content));
      return {
        preview: {
          title: { en: `Create an issue in ${repository}`, ko: `${repository}에 이슈 생성` },
          before: null,
          after: { title: content.title, author: login, body: content.body.split('\n') },
          warnings: settings.private ? [] : [PUBLIC],
          highRisk: !settings.private,
        },
        inPlace: duplicate && toReceipt(duplicate),
        memo: { login, newest: Math.max(0, ...ours.map(({ number }) => number)) },
      };
    },
    send: () => target.create(content),
    async readBack({ memo }) {
      const { login, newest } = CreateMemo.parse(memo);
      const [made, ...duplicates] = (await target.latestBy(login)).filter(
        (issue) => issue.number > newest && hasContent(issue, content),
      );
      if (!made) return 'absent';
      return duplicates.length === 0 ? toReceipt(made) : 'unknown';
    },
  };
}

/** Undoes the creation of an issue. GitHub's REST API cannot delete an issue, so the issue is closed as not planned. */
export function undoCreate(target: WritableRepository, { args, proof, memo }: UndoArgs): Procedure {
  return setIssueState(target, {
    number: Proof.parse(proof).number,
    to: { state: 'closed', state_reason: 'not_planned' },
    objection(issue) {
      const isOurs = issue.author === Memo.parse(memo).login && hasContent(issue, issueContent(args));
      const isTakenUp = issue.comments > 0 || issue.assignees.length > 0 || issue.state_reason === 'reopened';
      return isOurs && !isTakenUp ? undefined : TOUCHED;
    },
  });
}
