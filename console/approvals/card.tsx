import { Check, Timer } from 'lucide-preact';
import type { VNode } from 'preact';
import { useAction } from '../client/action.ts';
import { call } from '../client/api.ts';
import { useSecondsUntil } from '../client/countdown.ts';
import { Diff, Facts, Note, ToneIcon } from '../components/marks.tsx';
import { Working } from '../components/states.tsx';
import type { CardView } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { FullDiff, Progress } from './large-plan.tsx';

const URGENT_SECONDS = 60;

interface Props {
  card: CardView;
  onDecided: () => Promise<void>;
}

export function Card({ card, onDecided }: Props): VNode {
  const { id, headline, tone, steps, warnings, facts, open, recorded, isGrouped, progress } = card;
  return (
    <section class="panel card" data-tone={tone} aria-label={headline}>
      <header>
        <ToneIcon tone={tone} />
        <h3>{headline}</h3>
      </header>
      <div class="stack">
        {steps.map((step, index) => (
          <div class="step" key={index}>
            <h4>
              {step.title} <code>{step.action}</code>
            </h4>
            <Diff lines={step.diff} />
            {step.details.map((detail) => (
              <p key={detail}>{detail}</p>
            ))}
            {step.remarks.map((remark) => (
              <Note key={remark} tone={step.tone === 'bad' ? 'bad' : 'warn'}>
                {remark}
              </Note>
            ))}
          </div>
        ))}
        {warnings.map((warning) => (
          <Note key={warning} tone="warn">
            {warning}
          </Note>
        ))}
        {isGrouped && <FullDiff id={id} />}
        <Facts facts={facts} look="list" />
      </div>
      {open && <Decision key={open.hash} id={id} open={open} onDecided={onDecided} />}
      {progress && <Progress id={id} progress={progress} onDecided={onDecided} />}
      {recorded && (
        <footer role="status">
          <Note tone={recorded.tone}>{recorded.text}</Note>
        </footer>
      )}
    </section>
  );
}

function Decision(props: { id: string; open: NonNullable<CardView['open']> } & Pick<Props, 'onDecided'>): VNode {
  const { hash, expiresAt, objection, canReject } = props.open;
  const { isBusy, error, run } = useAction();
  const seconds = useSecondsUntil(expiresAt);
  const left = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  const isClosed = isBusy || seconds === 0;

  function decide(decision: 'approve' | 'reject'): void {
    // The hash ties the decision to the card on this screen.
    run(() => call('POST', `/approvals/${props.id}`, { body: { decision, hash } }).then(props.onDecided));
  }

  return (
    <footer>
      {objection && <Note tone="neutral">{objection}</Note>}
      {!objection && (
        <button class="button primary" data-acts disabled={isClosed} onClick={() => decide('approve')}>
          <Check />
          {say('Approve', '승인')}
        </button>
      )}
      {canReject && (
        <button class="button" data-acts disabled={isClosed} onClick={() => decide('reject')}>
          {say('Reject', '거부')}
        </button>
      )}
      {isBusy && <Working>{say('Sending…', '보내는 중…')}</Working>}
      <span class="countdown toned" role="timer" data-tone={seconds < URGENT_SECONDS ? 'bad' : 'neutral'}>
        <Timer />
        {seconds > 0 ? say(`${left} left`, `${left} 남음`) : say('Expired', '만료됨')}
      </span>
      {error && <Note tone="bad">{error.message}</Note>}
    </footer>
  );
}
