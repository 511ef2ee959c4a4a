import { emptyEvidence, replyTo, type Reply, type Triage } from '#libs/messages';
import type { TriageWording } from '#libs/sources/kit';
import { buttonRow, type Mark } from './buttons.ts';
import type { Content } from '../posts/posts.ts';
import { answerBlocks } from './blocks.ts';
import { layOut } from './layout.ts';
import { notificationText } from './limits.ts';
import { noteContent } from './pages.ts';

/** These sizes are large enough that an item's title and summary are never cut. */
const SIZES = { text: 3_000, line: 500, rows: 5, columns: 1, tables: 0 };

/** How far a triage has got: what was chosen for each item so far, in order. */
export interface TriageState {
  marks: ('keep' | 'close')[];
  isFinished: boolean;
}

/** The numbers of the items that are marked to be closed. */
export function markedToClose({ issues }: Triage, { marks }: TriageState): number[] {
  return issues.filter((_, index) => marks[index] === 'close').map(({ number }) => number);
}

/** Renders the next item to keep or close, or the summary once the triage is over. */
export function triageCard({ request }: Reply, triage: Triage, state: TriageState, wording: TriageWording): Content {
  const { id: requestId, language } = request;
  const [at, total] = [state.marks.length, triage.issues.length];
  const closing = markedToClose(triage, state);
  const item = triage.issues[at];
  if (state.isFinished || !item) {
    return noteContent(wording.summary({ kept: at - closing.length, unseen: total - at, closing })[language]);
  }

  const progress = wording.progress({ position: at + 1, total, closing });
  const evidence = { ...emptyEvidence(request.asOf), links: [item.link], basis: [progress[language]] };
  const card = replyTo(request, { status: 'answered', answer: item.answer, evidence });
  const layout = layOut(card, { sizes: SIZES, maxCharts: 0, uploadFailure: undefined });
  const buttonActions: Mark['to'][] = at === 0 ? ['keep', 'close'] : ['keep', 'close', 'back', 'finish'];
  return {
    text: notificationText(layout.headline),
    blocks: [
      ...answerBlocks(layout, request),
      ...buttonRow(buttonActions.map((to) => ({ to, requestId, at, language }))),
    ],
  };
}
