import type { VNode } from 'preact';
import { useAction } from '../client/action.ts';
import { Note } from '../components/marks.tsx';
import { Working } from '../components/states.tsx';
import type { ChangeView } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { Card } from './card.tsx';
import { revisit, RevisitButton } from './revisit.tsx';

interface Props {
  change: ChangeView;
  onDecided: () => Promise<void>;
  /** Called with the id of the new request that one of the buttons has opened. */
  onRevisit: (id: string) => void;
}

/** Shows a request's cards and later news, and any buttons to undo, extend or resume the change. */
export function Change({ change, onDecided, onRevisit }: Props): VNode {
  const { isBusy, error, run } = useAction(change.status);

  return (
    <>
      {change.cards.map((card) => (
        <Card key={card.id} card={card} onDecided={onDecided} />
      ))}
      {change.news.map(({ at, text, tone }) => (
        <Note key={at + text} tone={tone}>
          <span class="quiet">{at} ·</span> {text}
        </Note>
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
          {change.offers.map((to) => (
            <RevisitButton
              key={to}
              to={to}
              disabled={isBusy}
              onClick={() => run(() => revisit(change.id, to).then(onRevisit))}
            />
          ))}
        </div>
      )}
      {error && <Note tone="bad">{error.message}</Note>}
    </>
  );
}
