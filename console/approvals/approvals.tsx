import { History, Snowflake } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useAction } from '../client/action.ts';
import { call } from '../client/api.ts';
import { TimelineLink } from '../audit/timeline.tsx';
import { useResource, type Resource } from '../client/resource.ts';
import { Badge, Note } from '../components/marks.tsx';
import { Empty, Fold, Loaded, Outage } from '../components/states.tsx';
import type { ActiveView, ChangeList, ChangeView, Identity } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { Active } from './active.tsx';
import { Change } from './change.tsx';
import { Waiting } from './waiting.tsx';

const PAST_EVERY_MS = 4_000;

const FROZEN = say(
  'Changes are frozen. Nothing is sent until an approver lifts the freeze.',
  '변경이 동결되어 있습니다. 승인자가 해제할 때까지 아무것도 적용하지 않습니다.',
);
const USUAL = say(
  'A change stops here, at its diff, until a person approves it.',
  '변경은 사람이 차이를 확인하고 승인할 때까지 여기서 기다립니다.',
);

export function Approvals({ identity, pending }: { identity: Identity; pending: Resource<ChangeList> }): VNode {
  const past = useResource<ChangeList>('/changes/past', PAST_EVERY_MS);
  const active = useResource<ActiveView>('/active', PAST_EVERY_MS);
  const [focusedId, setFocusedId] = useState<string>();
  const freezing = useAction();
  const frozen = pending.data?.frozen;
  const reload = (): Promise<void> => pending.reload().then(past.reload).then(active.reload);

  // A plan that leaves the pending list joins the history, so the history is reloaded.
  useEffect(() => void (past.data && past.reload()), [pending.data?.changes.map(({ id }) => id).join()]);

  function focusRequest(id: string): void {
    setFocusedId(id);
    void reload();
  }

  return (
    <div class="page narrow approvals">
      <header>
        <h1>{say('Approvals', '승인')}</h1>
        {identity.roles.includes('approve') && frozen !== undefined && (
          <button
            class="button"
            data-acts
            disabled={freezing.isBusy}
            onClick={() => freezing.run(() => call(frozen ? 'DELETE' : 'POST', '/freeze').then(pending.reload))}
          >
            <Snowflake />
            {frozen ? say('Unfreeze changes', '변경 동결 해제') : say('Freeze changes', '변경 동결')}
          </button>
        )}
      </header>
      {/* This note is always shown, so that a freeze changes only its text and moves nothing below it. */}
      <Note tone={freezing.error ? 'bad' : frozen ? 'warn' : 'neutral'}>
        {freezing.error?.message ?? (frozen ? FROZEN : USUAL)}
      </Note>

      <Loaded resource={pending}>
        {(list) => (
          <>
            <Waiting
              pending={list.changes}
              past={past.data?.changes ?? []}
              focusedId={focusedId}
              onDecided={reload}
              onRevisit={focusRequest}
            />
            <TruncationNote list={list} />
          </>
        )}
      </Loaded>

      {active.data && <Active active={active.data} onRevisit={focusRequest} />}
      <Outage resource={active} />

      <h2>{say('History', '이력')}</h2>
      <Loaded resource={past}>
        {(list) =>
          list.changes.length === 0 ? (
            <Empty Icon={History} title={say('No changes yet', '아직 변경이 없습니다')}>
              {say(
                'Decided plans stay here for 7 days, as long as they can be undone.',
                '결정된 계획은 되돌릴 수 있는 7일 동안 여기에 남습니다.',
              )}
            </Empty>
          ) : (
            <>
              <div class="panel list">
                {list.changes.map((change) => (
                  <Fold key={change.id} class="past" summary={<Summary change={change} />}>
                    <Change change={change} onDecided={reload} onRevisit={focusRequest} />
                    {identity.roles.includes('audit') && <TimelineLink id={change.id} />}
                  </Fold>
                ))}
              </div>
              <TruncationNote list={list} />
            </>
          )
        }
      </Loaded>
    </div>
  );
}

function TruncationNote({ list: { cut, changes } }: { list: ChangeList }): VNode | null {
  const words = say(`Only the latest ${changes.length} are listed.`, `최근 ${changes.length}건만 표시합니다.`);
  return cut ? <Note tone="warn">{words}</Note> : null;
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
