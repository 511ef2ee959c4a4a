import { History, ShieldCheck, Snowflake } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { call } from '../api.ts';
import { TimelineLink } from '../audit/timeline.tsx';
import { useAction, useResource, type Resource } from '../hooks.ts';
import { Badge, Note } from '../parts/marks.tsx';
import { Empty, Fold, Loaded } from '../parts/states.tsx';
import type { ChangeList, ChangeView, Identity } from '../views.ts';
import { say } from '../wording.ts';
import { Change, type Revisit } from './change.tsx';

const PAST_EVERY_MS = 10_000;

export function Approvals({ identity, pending }: { identity: Identity; pending: Resource<ChangeList> }): VNode {
  const past = useResource<ChangeList>('/changes/past', PAST_EVERY_MS);
  const [refusal, setRefusal] = useState<string>();
  const [decided, setDecided] = useState<string>();
  const heading = useRef<HTMLHeadingElement>(null);
  const freezing = useAction();
  const frozen = pending.data?.frozen;

  function revisited(revisit: Revisit): void {
    setRefusal(revisit.refusal);
    pending.reload();
    heading.current?.focus();
  }

  function showOutcome({ id }: ChangeView): void {
    setDecided(id);
    setRefusal(undefined);
    pending.reload();
    past.reload();
  }

  return (
    <div class="page narrow">
      <header>
        <h1 tabIndex={-1} ref={heading}>
          {say('Approvals', '승인')}
        </h1>
        {identity.roles.includes('approve') && frozen !== undefined && (
          <button
            class="button"
            disabled={freezing.isBusy}
            onClick={() => freezing.run(() => call(frozen ? 'DELETE' : 'POST', '/freeze').then(pending.reload))}
          >
            <Snowflake />
            {frozen ? say('Unfreeze changes', '변경 동결 해제') : say('Freeze changes', '변경 동결')}
          </button>
        )}
      </header>
      {freezing.error && <Note tone="bad">{freezing.error.message}</Note>}
      {frozen && (
        <Note tone="warn">
          {say(
            'Changes are frozen. Nothing is sent until an approver lifts the freeze.',
            '변경이 동결되어 있습니다. 승인자가 해제할 때까지 아무것도 적용하지 않습니다.',
          )}
        </Note>
      )}
      {refusal && <Note tone="warn">{refusal}</Note>}

      <h2>{say('Waiting for a decision', '승인 대기')}</h2>
      <Loaded resource={pending}>
        {({ changes }) =>
          changes.length === 0 ? (
            <Empty Icon={ShieldCheck} title={say('Nothing is waiting', '대기 중인 계획이 없습니다')}>
              {say(
                'A change stops here, at its diff, until a person approves it.',
                '변경은 사람이 차이를 확인하고 승인할 때까지 여기서 기다립니다.',
              )}
            </Empty>
          ) : (
            // Oldest first, so that a new plan never slides under a pointer that is about to click.
            changes
              .toReversed()
              .map((change) => (
                <Change key={change.id} change={change} onDecided={() => showOutcome(change)} onRevisit={revisited} />
              ))
          )
        }
      </Loaded>

      <h2>{say('History', '이력')}</h2>
      <Loaded resource={past}>
        {({ changes }) =>
          changes.length === 0 ? (
            <Empty Icon={History} title={say('No changes yet', '아직 변경이 없습니다')}>
              {say(
                'Decided plans stay here for 7 days, as long as they can be undone.',
                '결정된 계획은 되돌릴 수 있는 7일 동안 여기에 남습니다.',
              )}
            </Empty>
          ) : (
            <div class="panel list">
              {changes.map((change) => (
                <Fold
                  key={change.id + String(change.id === decided)}
                  class="past"
                  startsOpen={change.id === decided}
                  summary={<Summary change={change} />}
                >
                  <Change change={change} onRevisit={revisited} />
                  {identity.roles.includes('audit') && <TimelineLink id={change.id} />}
                </Fold>
              ))}
            </div>
          )
        }
      </Loaded>
    </div>
  );
}

function Summary({ change: { words, requester, at, status, tone } }: { change: ChangeView }): VNode {
  return (
    <>
      <span class="gist">{words}</span>
      <span class="quiet">
        {requester} · {at}
      </span>
      <Badge tone={tone}>{status}</Badge>
    </>
  );
}
