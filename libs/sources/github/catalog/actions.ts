// The two writes that opsgate can make in GitHub, and their arguments.
import { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { Action } from '#libs/sources/kit';
import { IssueNumber, repositoriesIn, RepositoryName } from './policy.ts';

const MAX_TITLE_CHARS = 256;
/** GitHub allows 65,536 characters, but an approver has to be able to read all of it. */
const MAX_BODY_CHARS = 20_000;

const LINE_BREAK = /\r\n?|[\u2028\u2029]/g;
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
/** Bots react to an @mention even inside a code block, so the sign is replaced by its full-width form. */
const MENTION = /(?<![a-z\d])@(?=[a-z\d])/gi;

const sanitize = (text: string): string =>
  text.toWellFormed().replace(LINE_BREAK, '\n').replace(INVISIBLE, '').replace(MENTION, '＠').trim();

export const Draft = z.strictObject({
  title: z
    .string()
    .overwrite((title) => sanitize(title).replace(/\s+/g, ' '))
    .min(1)
    .max(MAX_TITLE_CHARS),
  body: z.string().overwrite(sanitize).max(MAX_BODY_CHARS).default(''),
});

export const Closing = z.strictObject({ reason: z.enum(['completed', 'not_planned']).default('completed') });

export const CreateArgs = Draft.extend({ repository: RepositoryName });
export const CloseArgs = Closing.extend({ repository: RepositoryName, number: IssueNumber });

function defineAction(name: string, summary: Phrase, args: z.ZodType): Action {
  return { name, summary, args, optIn: false, uses: (policy) => (repositoriesIn(policy).length > 0 ? [summary] : []) };
}

export const createIssue = defineAction(
  'github:createIssue',
  { en: 'Create a GitHub issue', ko: 'GitHub 이슈 생성' },
  CreateArgs,
);
export const closeIssue = defineAction(
  'github:closeIssue',
  { en: 'Close a GitHub issue', ko: 'GitHub 이슈 닫기' },
  CloseArgs,
);
