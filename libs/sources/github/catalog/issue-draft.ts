import { clipBetweenValues, type Language } from '#libs/base';
import { footerLines, type Answer, type Reply } from '#libs/messages';
import { anonymized } from '#libs/privacy';
import type { CommandConversation } from '#libs/sources/kit';

const MAX_TITLE_CHARS = 120;
const MAX_ROWS = 10;
const MAX_CALLS = 15;
const MAX_CALL_CHARS = 300;
/**
 * These two limits add up to less than the limit of an issue's body, and keep the draft readable on an approval card.
 */
const MAX_FINDING_CHARS = 6_000;
const MAX_BASIS_CHARS = 8_000;
/** Finds where to break a line of over 100 characters, because GitHub does not wrap the lines of a code block. */
const LONG_LINE = /(?=.{101})(.{1,100}) /g;

/**
 * Drafts an issue that reports an answer and its evidence. Personal data in the reply has already been replaced by
 * tokens. The tokens are removed before the text is cut, because half a token would not be recognized.
 */
export function draftIssue(reply: Reply, plainText: CommandConversation['plainText']): { title: string; body: string } {
  const { request, answer, evidence } = reply;
  const { language } = request;

  // Links are left out. They can hide personal data in an encoded query, and they name internal servers.
  const finding = plainText({
    ...reply,
    route: undefined,
    answer: abridged(answer, language),
    evidence: { ...evidence, notices: [], links: [] },
  });
  const calls = evidence.calls.map(
    ({ source, summary, outcome }) =>
      `- ${source} (${outcome}): ${clipBetweenValues(summary.replace(/\s+/g, ' '), MAX_CALL_CHARS)}`,
  );
  const more = calls.length - MAX_CALLS;
  const basis = [
    ...evidence.notices.map((notice) => `! ${notice}`),
    ...footerLines(reply),
    ...calls.slice(0, MAX_CALLS),
    ...(more > 0 ? [{ en: `${more} more calls.`, ko: `호출 ${more}건 더 있음.` }[language]] : []),
  ];
  const origin = {
    en: `Drafted by opsgate from its answer to request ${request.id}. Personal data is left out.`,
    ko: `opsgate가 요청 ${request.id}의 답변으로 작성했습니다. 개인정보는 제외했습니다.`,
  };
  const sections = [
    clipBetweenValues(anonymized(finding), MAX_FINDING_CHARS),
    clipBetweenValues(anonymized(basis.join('\n')), MAX_BASIS_CHARS),
    origin[language],
  ];
  return {
    title: clipBetweenValues(anonymized(answer.headline), MAX_TITLE_CHARS),
    body: sections.join('\n\n').replace(LONG_LINE, '$1\n'),
  };
}

function abridged(answer: Answer, language: Language): Answer {
  const tables = answer.tables?.map((table) => {
    const { length } = table.rows;
    if (length <= MAX_ROWS) return table;
    const cut = { en: `(the first ${MAX_ROWS} of ${length} rows)`, ko: `(전체 ${length}행 중 ${MAX_ROWS}행)` }[
      language
    ];
    return { ...table, title: `${table.title ?? ''} ${cut}`.trim(), rows: table.rows.slice(0, MAX_ROWS) };
  });
  return { ...answer, tables };
}
