// The commands "file an issue for this" and "close acme/app#12", and the wording of a triage in Slack.
import { OpsError } from '#libs/base';
import type { Reply } from '#libs/messages';
import type { CommandConversation, ConversationHooks, SourceCommand, TriageWording } from '#libs/sources/kit';
import { slots, type Slot } from '#libs/understanding';
import { draftIssue } from './issue-draft.ts';

/** `owner/name`, which may be quoted or be a URL. */
const repository: Slot<string> = {
  shape: /["'`]?(?:https:\/\/github\.com\/)?[\w-]+\/[\w.-]*[\w-]\/?["'`]?/,
  read: (typed) => typed.replaceAll(/["'`]|https:\/\/github\.com\/|\/["'`]?$/gi, ''),
};
/** The first number may end an issue's URL. */
const numbers: Slot<number[]> = {
  ...slots.numbers,
  shape: new RegExp(slots.numbers.shape.source.replace('#', '(?:#|/issues/)')),
};

const THIS = {
  en: '(this|that|it) (diagnosis|answer|)',
  ko: '(이거|이걸|이것|이걸로|(이|위|방금) (내용|건|진단|답변|결과) (으로|로|)|)',
};

const fileIssue: SourceCommand<{ repository: string }> = {
  name: 'issues.file',
  says: {
    en: `(file|open|create|raise) (a|an|) (github|) issue (for|about|from) ${THIS.en} ((in|on|to) {repository}|),
      file ${THIS.en} (as (a|an) (github|) issue|) (in|on|to) {repository},
      file (${THIS.en} as|) (a|an) (github|) issue ((in|on|to) {repository}|)`,
    ko: `${THIS.ko} ({repository} 에|) ${THIS.ko} ((github|깃허브|깃헙) (에|)|) 이슈 (로|) (하나|)
      (생성|등록|작성|만들어|올려|남겨)`,
  },
  slots: { repository },
  example: { en: 'file an issue for this in acme/app', ko: '이 내용으로 acme/app에 이슈 만들어줘' },
  params: async ({ repository }, { lastAnswer, plainText }) => ({
    repository,
    ...draftIssue(await answerToFile(lastAnswer), plainText),
  }),
};

const closeIssues: SourceCommand<{ repository: string; numbers: number[]; notPlanned: true }> = {
  name: 'issues.close',
  says: {
    en: `close (issue|issues|) {repository} {numbers} ({notPlanned}|),
      close (issue|issues|) {numbers} (in|of|on) {repository} ({notPlanned}|)`,
    ko: '{repository} (이슈|) {numbers} (이슈|) ({notPlanned}|) (닫기|닫아)',
  },
  slots: { repository, numbers, notPlanned: slots.flag({ en: 'as not planned', ko: '계획 없음으로' }) },
  example: { en: 'close acme/app#12 #15', ko: 'acme/app#12 #15 닫기' },
  params: async ({ repository, numbers, notPlanned = false }) => ({ repository, numbers, notPlanned }),
};

/** What "this" refers to in "file an issue for this". */
async function answerToFile(lastAnswer: CommandConversation['lastAnswer']): Promise<Reply> {
  const last = await lastAnswer();
  if (last.kind === 'found') return last.reply;
  if (last.kind === 'none') {
    throw new OpsError(
      {
        en: 'The last thing in this conversation is not an answer that I could file. Ask the question first.',
        ko: '이 대화의 마지막 내용이 이슈로 만들 수 있는 답변이 아닙니다. 먼저 질문해 주세요.',
      },
      { code: 'no_answer', failure: 'clarify' },
    );
  }
  const withheld = last.sources.join(', ');
  throw new OpsError(
    {
      en: `That answer used ${withheld}, which you are not granted, so you cannot file it.`,
      ko: `그 답변이 사용한 소스(${withheld})의 권한이 없어 이슈로 만들 수 없습니다.`,
    },
    { code: 'not_granted', failure: 'refused' },
  );
}

const issueList = (numbers: number[]): string => numbers.map((number) => `#${number}`).join(' ');

const triage: TriageWording = {
  progress: ({ position, total, closing }) => ({
    en: `Issue ${position} of ${total} · To close, once approved: ${issueList(closing) || 'none'}`,
    ko: `이슈 ${total}건 중 ${position}번째 · 승인되면 닫을 이슈: ${issueList(closing) || '없음'}`,
  }),
  summary: ({ kept, unseen, closing }) => ({
    en: `Triage finished: ${kept} kept, ${unseen} not looked at. To close, once approved: ${issueList(closing) || 'none'}.`,
    ko: `트리아지를 마쳤습니다. 유지 ${kept}건, 보지 않음 ${unseen}건. 승인되면 닫을 이슈: ${issueList(closing) || '없음'}`,
  }),
  closeCommand({ repository }, closing) {
    const issues = repository + issueList(closing);
    return { en: `close ${issues}`, ko: `${issues} 닫기` };
  },
};

export const conversation: ConversationHooks = { commands: [fileIssue, closeIssues], triage };
