import { ShieldCheck } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Note } from '../components/marks.tsx';
import { Empty } from '../components/states.tsx';
import type { ChangeView } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { Change } from './change.tsx';

const GONE = say('No longer waiting for a decision.', '더 이상 승인을 기다리지 않습니다.');

interface Props {
  pending: ChangeView[];
  past: ChangeView[];
  /** The id of a request to bring into view as soon as it appears in the list. */
  focusedId: string | undefined;
  onDecided: () => Promise<void>;
  onRevisit: (id: string) => void;
}

/**
 * Lists the plans that wait for a decision. A new plan is added at the end, and a closed plan stays where it is, so
 * that a click cannot land on a different plan.
 */
export function Waiting({ pending, past, focusedId, onDecided, onRevisit }: Props): VNode {
  const [shown, setShown] = useState(() => new Map<string, ChangeView>());
  for (const [id, change] of shown) shown.set(id, past.find((one) => one.id === id) ?? closed(change));
  for (const change of pending.toReversed()) shown.set(change.id, change);

  return (
    <>
      <header>
        <h2>
          {say('Waiting for a decision', '승인 대기')}: {pending.length}
        </h2>
        <button class="button bare" disabled={shown.size === pending.length} onClick={() => setShown(new Map())}>
          {say('Hide closed plans', '끝난 계획 숨기기')}
        </button>
      </header>
      {shown.size === 0 && (
        <Empty Icon={ShieldCheck} title={say('Nothing is waiting', '대기 중인 계획이 없습니다')}>
          {say('A new plan appears here by itself.', '새 계획은 여기에 자동으로 표시됩니다.')}
        </Empty>
      )}
      {[...shown.values()].map((change) => (
        <Slot key={change.id} isFocused={change.id === focusedId}>
          <Change change={change} onDecided={onDecided} onRevisit={onRevisit} />
          {change.notices.length > 0 && <Note tone="waiting">{change.notices.join('\n')}</Note>}
        </Slot>
      ))}
    </>
  );
}

/** Marks a plan that has left the pending list as no longer waiting. This is shown until its outcome is loaded. */
function closed(change: ChangeView): ChangeView {
  const cards = change.cards.map((card) =>
    (card.open ?? card.recorded)
      ? { ...card, headline: GONE, tone: 'neutral' as const, open: undefined, recorded: undefined }
      : card,
  );
  return { ...change, cards };
}

/** The box that holds one plan. It never shrinks, so that the plans below do not move up under the pointer. */
function Slot({ isFocused, children }: { isFocused: boolean; children: ComponentChildren }): VNode {
  const slot = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    slot.current?.style.setProperty('min-height', `${slot.current.getBoundingClientRect().height}px`);
  });
  useEffect(() => {
    if (isFocused) slot.current?.focus();
  }, [isFocused]);
  return (
    <div class="stack place" tabIndex={-1} ref={slot}>
      {children}
    </div>
  );
}
