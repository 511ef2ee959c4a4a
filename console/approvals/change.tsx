import { RotateCw, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useAction } from '../client/action.ts';
import { call } from '../client/api.ts';
import { Note } from '../components/marks.tsx';
import { Working } from '../components/states.tsx';
import type { ChangeView } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { Card } from './card.tsx';

const OFFERS = {
  undo: { Icon: Undo2, title: say('Undo', '되돌리기') },
  resume: { Icon: RotateCw, title: say('Plan the rest again', '남은 작업 다시 계획') },
};
const UNANSWERED = say(
  'The approval service did not answer in time. If it makes the plan later, that will be under Approvals.',
  '승인 서비스가 제때 응답하지 않았습니다. 나중에 계획이 만들어지면 승인 화면에 표시됩니다.',
);

interface Opened {
  id: string;
  status: string;
  text: string;
  plans?: object;
}

interface Props {
  change: ChangeView;
  onDecided: () => Promise<void>;
  /** Called with the id of the new request that Undo or "Plan the rest again" has opened. */
  onRevisit: (id: string) => void;
}

/** Shows a request's cards, and any buttons to undo the change or to plan the rest of it again. */
export function Change({ change, onDecided, onRevisit }: Props): VNode {
  const { isBusy, error, run } = useAction(change.status);

  async function revisit(to: keyof typeof OFFERS): Promise<void> {
    // If an undo or a resume is already open, the server returns that request and opens no second one.
    const { id, status, text, plans } = await call<Opened>('POST', `/requests/${change.id}/${to}`);
    if (!plans) throw new Error(status === 'working' ? UNANSWERED : text);
    onRevisit(id);
  }

  return (
    <>
      {change.cards.map((card) => (
        <Card key={card.id} card={card} onDecided={onDecided} />
      ))}
      {change.offers.length > 0 && (
        <div class="offers">
          {isBusy ? (
            <Working>{say('Planning…', '계획하는 중…')}</Working>
          ) : (
            <span class="quiet">
              {say('This makes a new plan, which needs its own approval.', '새 계획을 만들며, 따로 승인이 필요합니다.')}
            </span>
          )}
          {change.offers.map((to) => {
            const { Icon, title } = OFFERS[to];
            return (
              <button key={to} class="button" data-acts disabled={isBusy} onClick={() => run(() => revisit(to))}>
                <Icon />
                {title}
              </button>
            );
          })}
        </div>
      )}
      {error && <Note tone="bad">{error.message}</Note>}
    </>
  );
}
