import { emptyEvidence, replyTo, type Reply, type Triage } from '#libs/messages';
import { buttonRow, type Mark } from '../buttons.ts';
import type { Content } from '../posts.ts';
import { blocksOf } from './blocks.ts';
import { layOut } from './layout.ts';
import { notificationOf } from './limits.ts';
import { noteContent } from './pages.ts';

/** More than a title and a summary can fill. */
const ROOM = { text: 3_000, line: 500, rows: 5, columns: 1, tables: 0 };

/** How far a triage has got: what was chosen for each issue so far, in order. */
export interface Standing {
  marks: ('keep' | 'close')[];
  isFinished: boolean;
}

/** The issue to decide on next, or the tally once the triage is over. */
export function triageCard({ request }: Reply, { issues }: Triage, { marks, isFinished }: Standing): Content {
  const { id: requestId, language } = request;
  const at = marks.length;
  const closing = issues.flatMap(({ number }, index) => (marks[index] === 'close' ? `#${number}` : []));
  const listed = closing.join(' ') || { en: 'none', ko: '없음' }[language];
  const issue = issues[at];
  if (isFinished || !issue) {
    const [kept, unseen] = [at - closing.length, issues.length - at];
    const tally = {
      en: `Triage finished: ${kept} kept, ${unseen} not looked at. To close, once approved: ${listed}.`,
      ko: `트리아지를 마쳤습니다. 유지 ${kept}건, 보지 않음 ${unseen}건. 승인되면 닫을 이슈: ${listed}`,
    };
    return noteContent(tally[language]);
  }

  const progress = {
    en: `Issue ${at + 1} of ${issues.length} · To close, once approved: ${listed}`,
    ko: `이슈 ${issues.length}건 중 ${at + 1}번째 · 승인되면 닫을 이슈: ${listed}`,
  };
  const evidence = { ...emptyEvidence(request.asOf), links: [issue.link], basis: [progress[language]] };
  const card = replyTo(request, { status: 'answered', answer: issue.answer, evidence });
  const layout = layOut(card, { room: ROOM, maxCharts: 0, uploadFailure: undefined });
  const choices: Mark['to'][] = at === 0 ? ['keep', 'close'] : ['keep', 'close', 'back', 'finish'];
  return {
    text: notificationOf(layout.headline),
    blocks: [...blocksOf(layout, request), ...buttonRow(choices.map((to) => ({ to, requestId, at, language })))],
  };
}
