import { Timer } from 'lucide-preact';
import type { VNode } from 'preact';
import { useAction } from '../client/action.ts';
import { useSecondsUntil } from '../client/countdown.ts';
import { Note } from '../components/marks.tsx';
import type { ActiveView } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { revisit, RevisitButton } from './revisit.tsx';

interface Props {
  active: ActiveView;
  /** Called with the id of the new request that Undo or Extend has opened. */
  onRevisit: (id: string) => void;
}

/** Lists the timed changes that stand now. It takes no room while there are none. */
export function Active({ active: { changes, unread }, onRevisit }: Props): VNode | null {
  if (changes.length + unread === 0) return null;
  return (
    <>
      <h2>
        {say('Active', '적용 중인 조치')}: {changes.reduce((sum, { steps }) => sum + steps.length, unread)}
      </h2>
      <div class="panel list">
        {changes.map((change) => (
          <Line key={JSON.stringify(change.steps[0])} change={change} onRevisit={onRevisit} />
        ))}
      </div>
      {unread > 0 && (
        <Note tone="warn">
          {say(
            `${unread} of them cannot be read, and are not listed.`,
            `그중 ${unread}건은 읽을 수 없어 표시하지 못했습니다.`,
          )}
        </Note>
      )}
    </>
  );
}

function Line({ change, onRevisit }: { change: ActiveView['changes'][number] } & Pick<Props, 'onRevisit'>): VNode {
  const { id, steps, title, requester, approver, endsAt, end, trouble } = change;
  const { isBusy, error, run } = useAction(endsAt);
  const seconds = useSecondsUntil(endsAt);
  return (
    <section class="active" aria-label={title}>
      <div>
        <p>{title}</p>
        <p class="quiet">
          {say(
            `Asked by ${requester}, approved by ${approver}. Until ${end}`,
            `요청 ${requester}, 승인 ${approver}. ${end}까지`,
          )}
        </p>
      </div>
      <span class="countdown toned" role="timer" data-tone={trouble ? 'bad' : 'neutral'}>
        <Timer />
        {timeLeft(seconds)}
      </span>
      <div class="row">
        {(['extend', 'undo'] as const).map((to) => (
          <RevisitButton
            key={to}
            to={to}
            disabled={isBusy}
            onClick={() => run(() => revisit(id, to, steps).then(onRevisit))}
          />
        ))}
      </div>
      {trouble && <Note tone="bad">{trouble}</Note>}
      {error && <Note tone="bad">{error.message}</Note>}
    </section>
  );
}

function timeLeft(seconds: number): string {
  if (seconds === 0) return say('Past its end', '종료 시각 지남');
  const minutes = Math.ceil(seconds / 60);
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  const parts = [hours > 0 && hours + say(' h', '시간'), rest > 0 && rest + say(' min', '분'), say('left', '남음')];
  return parts.filter(Boolean).join(' ');
}
