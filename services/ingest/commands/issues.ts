import { OpsError, type Language } from '#libs/base';
import { isGranted, sourcesOf, type Reply, type Request, type Turn } from '#libs/messages';
import { refuseIfPrivate } from '../privacy.ts';
import type { Results } from '../results.ts';
import { bareWords, type Command } from './command.ts';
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

/** The words that ask for these issues to be closed, as the command below reads them. */
export function closingWords(repository: string, numbers: number[], language: Language): string {
  const issues = repository + numbers.map((number) => `#${number}`).join(' ');
  return { en: `close ${issues}`, ko: `${issues} 닫기` }[language];
}

/** What "this" refers to. Earlier tries at filing it are passed over. */
async function findingOf(results: Results, { asker }: Request, history: Turn[]): Promise<Reply> {
  const turn = history.findLast(({ text }) => !FILING.some((filing) => filing.test(bareWords(text))));
  const reply = turn && (await results.read(turn.id));
  if (reply?.status !== 'answered' || reply.cards) {
    throw new OpsError(
      {
        en: 'The last thing in this conversation is not an answer that I could file. Ask the question first.',
        ko: '이 대화의 마지막 내용이 이슈로 만들 수 있는 답변이 아닙니다. 먼저 질문해 주세요.',
      },
      { code: 'no_answer', failure: 'clarify' },
    );
  }
  refuseIfPrivate(reply);
  const withheld = sourcesOf(reply)
    .filter((source) => !isGranted(asker, source))
    .join(', ');
  if (withheld === '') return reply;
  throw new OpsError(
    {
      en: `That answer used ${withheld}, which you are not granted, so you cannot file it.`,
      ko: `그 답변이 사용한 소스(${withheld})의 권한이 없어 이슈로 만들 수 없습니다.`,
    },
    { code: 'not_granted', failure: 'refused' },
  );
}

export const issueCommands: Command[] = [
  {
    phrases: FILING,
    async obey({ service, results }, request, { repository }, history) {
      const draft = await draftIssue(service, await findingOf(results, request, history));
      return { change: { name: 'issues.file', params: { repository, ...draft } } };
    },
  },
  {
    phrases: [
      phrase(`close (?:issues? )?${REPOSITORY} ?${NUMBERS}(?<notPlanned> as not planned)?`),
      phrase(`close (?:issues? )?${NUMBERS} (?:in|of|on) ${REPOSITORY}(?<notPlanned> as not planned)?`),
      phrase(
        `${REPOSITORY} ?(?:이슈 )?${NUMBERS} ?(?:이슈)?[을를]? ?(?<notPlanned>계획 ?없음으로 )?(?:닫기|닫아 ?(?:줘|주세요))`,
      ),
    ],
    async obey(_records, _request, { repository, numbers = '', notPlanned }) {
      const params = { repository, numbers: numbers.match(/\d+/g)?.map(Number), notPlanned: notPlanned !== undefined };
      return { change: { name: 'issues.close', params } };
    },
  },
];
