// How people ask for a runbook. The words to search for can be anything, so they are put in quotation marks before
// the matcher sees the message.
import type { Phrasing } from '#libs/understanding';

const ENGLISH = String.raw`run ?books?|playbooks?|(?:past|similar|previous) (?:tickets?|cases?|incidents?)`;
const KOREAN = String.raw`런북|플레이북|대응 ?(?:문서|절차|매뉴얼)|(?:과거|지난|비슷한|유사) ?(?:티켓|사례)`;
/** Matches the words to search for: one clause, with or without quotation marks. */
const WORDS = String.raw`["“'‘]?(?<words>(?:[^"“”\n?!;,.]|\.(?=\w)){1,150}?)["”'’]?`;
const SEARCHES = [
  String.raw`(?:please )?(?:(?:find|show|get|search|look up|open|is there|are there|do we have|where is|what is|what's) (?:me )?)?(?:(?:a|an|the|any|our) )?(?:${ENGLISH})(?: (?:for|about|on)\b:?|:) ?${WORDS}(?:,? please)?`,
  String.raw`(?:${KOREAN})(?: ?검색:?| ?:) ?${WORDS}`,
  String.raw`${WORDS}(?:에 ?(?:대한|관한)| ?관련된?)? ?(?:${KOREAN}|runbook)[은는이가을를]? ?(?:좀 ?)?(?:(?:찾아|보여|알려|검색해) ?(?:줘|줄래|주세요)요?|검색|있(?:어요?|나요?|을까요?))?(?<=[가-힣])`,
].map((form) => new RegExp(`^${form} ?[.?!]*$`, 'iu'));
const MAX_MESSAGE_CHARS = 250;

/**
 * Rewrites a search as `runbook "<words>?"`, and leaves any other message alone. Without the question mark, the matcher
 * would treat a single quoted word as part of its vocabulary. The recipe removes the mark again.
 */
export function quote(message: string): string {
  if (message.length > MAX_MESSAGE_CHARS) return message;
  const tidy = message
    .normalize('NFKC')
    .replace(/^\s*<@\w+>/, '')
    .replaceAll(/\s+/g, ' ')
    .trim();
  const words = SEARCHES.map((form) => form.exec(tidy)?.groups?.words?.trim()).find(Boolean);
  return words ? `runbook "${words}?"` : message;
}

export const phrasing: Phrasing = {
  vocabulary: {
    runbook: `runbook, runbooks, playbook, playbooks, (past|similar) (tickets|cases|incidents), 런북, 플레이북,
      (과거|비슷한|유사) (티켓|사례)`,
  },
  topics: { runbooks: 'runbook appTrouble' },
  patterns: { 'runbooks.find': [{ needs: 'runbook quote', allows: 'lookup', takes: { words: 'quote' } }] },
  changes: [],
};
