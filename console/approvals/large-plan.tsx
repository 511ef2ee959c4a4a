// What the card of a large plan has beyond other cards.
import { CircleStop, Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { say } from '../browser/locale.ts';
import { saveFile } from '../browser/save.ts';
import { useAction } from '../client/action.ts';
import { call } from '../client/api.ts';
import type { CardView } from '../client/views.ts';
import { Note } from '../components/marks.tsx';

export function FullDiff({ id }: { id: string }): VNode {
  const { isBusy, error, run } = useAction();

  async function download(): Promise<void> {
    const { filename, text } = await call<{ filename: string; text: string }>(
      'GET',
      `/approvals/${id}/diff?format=json`,
    );
    saveFile(filename, text);
  }

  return (
    <>
      <div class="offers">
        <span class="quiet">{say('Like steps are grouped.', '비슷한 단계를 묶었습니다.')}</span>
        <button class="button" disabled={isBusy} onClick={() => run(download)}>
          <Download />
          {say('Full diff', '전체 변경 내역')}
        </button>
      </div>
      {error && <Note tone="bad">{error.message}</Note>}
    </>
  );
}

interface Props {
  id: string;
  progress: NonNullable<CardView['progress']>;
  onDecided: () => Promise<void>;
}

export function Progress({ id, progress: { done, total, canStop }, onDecided }: Props): VNode {
  const { isBusy, error, run } = useAction();
  const stop = (): Promise<void> => call('POST', `/approvals/${id}`, { body: { decision: 'stop' } }).then(onDecided);

  return (
    <footer>
      <progress value={done} max={total} aria-label={say('Progress', '진행 상황')} />
      {canStop && (
        <button class="button" disabled={isBusy} onClick={() => run(stop)}>
          <CircleStop />
          {isBusy ? say('Stopping…', '중지하는 중…') : say('Stop', '중지')}
        </button>
      )}
      {error && <Note tone="bad">{error.message}</Note>}
    </footer>
  );
}
