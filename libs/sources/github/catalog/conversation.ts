// The commands "file an issue for this" and "close acme/app#12", and the wording of a triage in Slack.
import { OpsError } from '#libs/base';
import type { Reply } from '#libs/messages';
import type { CommandConversation, ConversationHooks, SourceCommand, TriageWording } from '#libs/sources/kit';
import { draftIssue } from './issue-draft.ts';

const REPOSITORY = String.raw`["'\x60]?(?:https://github\.com/)?(?<repository>[\w-]+/[\w.-]+?)/?["'\x60]?`;
const NUMBERS = String.raw`(?<numbers>(?:#|/issues/)\d+(?:(?:,? ?|,? and |[와과] )#\d+)*)`;
const THIS = '(?:this|that|it)(?: diagnosis| answer)?';
const KOREAN_THIS = '(?:이거|이걸|이것을?|이걸로|(?:이|위|방금) ?(?:내용|건|진단|답변|결과)(?:으로|로|을|를)?)';
const KOREAN_FILE =
  '(?:(?:github|깃허브|깃헙)에? ?)?이슈(?:를|로)? ?(?:하나 )?(?:좀 )?(?:생성|등록|작성|(?:만들어|올려|남겨) ?(?:줘|주세요)?)';

const phrase = (source: string): RegExp => new RegExp(`^${source}$`, 'i');

const FILING = [
  phrase(
    `(?:(?:can|could) you )?(?:file|open|create|raise) (?:an? )?(?:github )?issue (?:for|about|from) ${THIS}(?: (?:in|on|to) ${REPOSITORY})?`,
  ),
  phrase(`file ${THIS}(?: as an? (?:github )?issue)? (?:in|on|to) ${REPOSITORY}`),
  phrase(`file (?:${THIS} as )?an? (?:github )?issue(?: (?:in|on|to) ${REPOSITORY})?`),
  phrase(`(?:${KOREAN_THIS} )?(?:${REPOSITORY} ?에 )?(?:${KOREAN_THIS} )?${KOREAN_FILE}`),
];

const CLOSING = [
  phrase(`close (?:issues? )?${REPOSITORY} ?${NUMBERS}(?<notPlanned> as not planned)?`),
  phrase(`close (?:issues? )?${NUMBERS} (?:in|of|on) ${REPOSITORY}(?<notPlanned> as not planned)?`),
  phrase(
    `${REPOSITORY} ?(?:이슈 )?${NUMBERS} ?(?:이슈)?[을를]? ?(?<notPlanned>계획 ?없음으로 )?(?:닫기|닫아 ?(?:줘|주세요))`,
  ),
];

const fileIssue: SourceCommand = {
  phrases: FILING,
  async toChange({ repository }, { lastAnswer, plainText }) {
    const draft = draftIssue(await answerToFile(lastAnswer), plainText);
    return { name: 'issues.file', params: { repository, ...draft } };
  },
};

const closeIssues: SourceCommand = {
  phrases: CLOSING,
  async toChange({ repository, numbers = '', notPlanned }) {
    const params = { repository, numbers: numbers.match(/\d+/g)?.map(Number), notPlanned: notPlanned !== undefined };
    return { name: 'issues.close', params };
  },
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
