import { RotateCw, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { submit } from '../api.ts';
import { useAction } from '../hooks.ts';
import { Note } from '../parts/marks.tsx';
import type { ChangeView } from '../views.ts';
import { say } from '../wording.ts';
import { Card } from './card.tsx';

const OFFERS = {
  undo: { Icon: Undo2, title: say('Undo', '되돌리기') },
  resume: { Icon: RotateCw, title: say('Plan the rest again', '남은 작업 다시 계획') },
};

/** The request that an undo or a fresh plan opens. */
export interface Revisit {
  id: string;
  title: string;
  /** Its reply, when that is not a card to decide. */
  refusal: string | undefined;
}

interface Props {
  change: ChangeView;
  onDecided?: () => void;
  onRevisit: (revisit: Revisit) => void;
}

/** A request's cards, and what can be done with it next. */
export function Change({ change, onDecided, onRevisit }: Props): VNode {
  const { isBusy, error, run } = useAction();

  async function revisit(to: keyof typeof OFFERS): Promise<void> {
    const path = `/requests/${change.id}/${to}`;
    const { id, text, approval } = await submit<{ id: string; text: string; approval?: object }>(path);
    onRevisit({ id, title: OFFERS[to].title, refusal: approval ? undefined : text.split('\n')[0] });
  }

  return (
    <>
      {change.cards.map((card) => (
        <Card key={card.id} card={card} onDecided={onDecided} />
      ))}
      {error && <Note tone="bad">{error.message}</Note>}
      {change.offers.length > 0 && (
        <div class="row">
          {change.offers.map((to) => {
            const { Icon, title } = OFFERS[to];
            return (
              <button key={to} class="button" disabled={isBusy} onClick={() => run(() => revisit(to))}>
                <Icon />
                {title}
              </button>
            );
          })}
          <span class="quiet">
            {say('This makes a new plan, which needs its own approval.', '새 계획을 만들며, 따로 승인이 필요합니다.')}
          </span>
        </div>
      )}
    </>
  );
}
