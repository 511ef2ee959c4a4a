// The command that gives the conversation's last answer as CSV. It works from the stored reply, which holds personal
// data exactly as this conversation was shown it: as tokens in a channel, and as values where the asker reads alone.
import { counted, formatInstant, type Phrase } from '#libs/base';
import {
  emptyEvidence,
  formatCount,
  textReply,
  type Answer,
  type Reply,
  type Request,
  type Table,
} from '#libs/messages';
import { createCommandMatcher } from '#libs/understanding';
import { isStandalone } from '../results/request-markers.ts';
import type { Command } from './command.ts';
import { exportTables } from './export-tables.ts';
import { exporting } from './export-words.ts';
import { latestReply, repeatable } from './last-answer.ts';

const NOTHING = {
  standalone: {
    en: 'There is no earlier answer to export, because this request names no conversation. Send the question and then this with the same conversation (--conversation).',
    ko: '대화를 지정하지 않은 요청이라 내보낼 이전 답변이 없습니다. 질문과 이 요청을 같은 대화(--conversation)로 보내 주세요.',
  },
  unasked: {
    en: 'This conversation has no answer from the last day to export. Ask the question first.',
    ko: '이 대화에는 내보낼 최근 하루 안의 답변이 없습니다. 먼저 질문해 주세요.',
  },
  expired: {
    en: 'The last answer is no longer kept, so I cannot export it. Ask the question again.',
    ko: '마지막 답변은 더 이상 보관하고 있지 않아 내보낼 수 없습니다. 다시 질문해 주세요.',
  },
  unanswered: {
    en: 'The last reply in this conversation is not an answer with data, so there is nothing to export.',
    ko: '이 대화의 마지막 응답은 조회 결과가 아니어서 내보낼 내용이 없습니다.',
  },
  untabular: {
    en: 'The last answer has no rows or figures to put in a CSV file.',
    ko: '마지막 답변에는 CSV 파일에 담을 행이나 수치가 없습니다.',
  },
} satisfies Record<string, Phrase>;

const notGranted = (sources: string): Phrase => ({
  en: `That answer used ${sources}, which you are not granted here, so I cannot export it.`,
  ko: `그 답변이 사용한 소스(${sources})의 권한이 없어 내보낼 수 없습니다.`,
});

const matchSame = createCommandMatcher([exporting]);

export const exportCommand: Command = {
  ...exporting,
  async run(context, request, _, history) {
    if (isStandalone(request)) return textReply('clarify', NOTHING.standalone, request);
    // An export that was refused is a turn too.
    const turn = history.findLast(({ text }) => !matchSame(text));
    const reply = await latestReply(context, request, turn);
    if (!reply) return textReply('clarify', turn ? NOTHING.expired : NOTHING.unasked, request);

    const last = repeatable(reply, request.asker);
    if (last.kind === 'none') return textReply('clarify', NOTHING.unanswered, request);
    if (last.kind === 'not_granted') return textReply('refused', notGranted(last.sources.join(', ')), request);
    const tables = exportTables(reply, reply.request.language);
    if (tables.length === 0) return textReply('clarify', NOTHING.untabular, request);

    const { asOf, complete, windows } = reply.evidence;
    // Notices go to the audit log, so names are concealed again. The relay reveals them where it did before.
    const notices = await context.concealer(request).concealAll(reply.evidence.notices);
    return {
      status: 'answered',
      isExport: true,
      answer: exportAnswer(reply, tables, request),
      evidence: { ...emptyEvidence(asOf), complete, windows, notices },
    };
  },
};

/** The earlier answer's words are repeated, because they say what the rows are, and whether any were left out. */
function exportAnswer({ answer, evidence }: Reply, tables: Table[], { language, timezone }: Request): Answer {
  const rows = tables.reduce((sum, table) => sum + table.rows.length, 0);
  const asOf = `${formatInstant(evidence.asOf, timezone)} (${timezone})`;
  const isSeveral = tables.length > 1;
  const headline = {
    en: `The last answer as CSV: ${counted(rows, 'row')}${isSeveral ? ` in ${tables.length} tables` : ''}, as of ${asOf}.`,
    ko: `마지막 답변을 CSV로 내보냈습니다. ${isSeveral ? `표 ${tables.length}개, ` : ''}${formatCount(rows)}행이며 ${asOf} 기준입니다.`,
  };
  const paragraphs = [answer.headline, ...(answer.paragraphs ?? [])];
  return { reading: answer.reading, headline: headline[language], paragraphs, tables };
}
