// Lists the watches that this key may manage, each with its buttons and a box to edit it in words.
import { Eye } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { say } from '../browser/locale.ts';
import { useAction } from '../client/action.ts';
import { call } from '../client/api.ts';
import { useResource } from '../client/resource.ts';
import type { WatchView } from '../client/views.ts';
import { Note } from '../components/marks.tsx';
import { Empty, Loaded } from '../components/states.tsx';

const WATCHES_EVERY_MS = 10_000;
const SNOOZE_MS = 3_600_000;

export function Watches(): VNode {
  const watches = useResource<WatchView[]>('/watches', WATCHES_EVERY_MS);
  return (
    <div class="page narrow">
      <h1>{say('Watches', '감시')}</h1>
      <Loaded resource={watches}>
        {(listed) =>
          listed.length === 0 ? (
            <Empty Icon={Eye} title={say('No watches yet', '아직 감시가 없습니다')}>
              {say(
                'Ask "watch example.com", or click Keep under an answer.',
                '"example.com 지켜봐줘"라고 하거나 답변 아래의 계속 받기를 누르세요.',
              )}
            </Empty>
          ) : (
            <div class="panel list">
              {listed.map((watch) => (
                <Line key={watch.id} watch={watch} onChange={watches.reload} />
              ))}
            </div>
          )
        }
      </Loaded>
    </div>
  );
}

function Line({ watch, onChange }: { watch: WatchView; onChange: () => Promise<void> }): VNode {
  const { id, reading, owner, state, said } = watch;
  const { isBusy, error, run } = useAction();
  const [words, setWords] = useState('');
  const send = (method: string, step: string, body?: object): Promise<void> =>
    call(method, `/watches/${id}${step}`, { body }).then(onChange);
  const steps: [string, () => Promise<void>][] =
    state.kind === 'active'
      ? [
          [say('Run now', '지금 실행'), () => send('POST', '/run')],
          [say('Snooze 1 h', '1시간 쉬기'), () => send('POST', '/snooze', { until: new Date(Date.now() + SNOOZE_MS) })],
          [say('Pause', '일시 정지'), () => send('POST', '/pause')],
        ]
      : [[say('Resume', '다시 시작'), () => send('POST', '/resume')]];
  steps.push([say('Stop', '중지'), () => send('DELETE', '')]);

  function edit(event: Event): void {
    event.preventDefault();
    if (words.trim()) run(() => send('PATCH', '', { say: words }).then(() => setWords('')));
  }

  return (
    <section class="watch stack" aria-label={`${id} ${reading}`}>
      <div>
        <p>
          <strong>{id}</strong> {reading}
        </p>
        <p class="quiet">{[said.standing, said.tells, said.when, said.where, owner].join(' · ')}</p>
      </div>
      <form class="row" onSubmit={edit}>
        {steps.map(([label, work]) => (
          <button key={label} type="button" class="button" disabled={isBusy} onClick={() => run(work)}>
            {label}
          </button>
        ))}
        <input
          value={words}
          aria-label={say('Edit in words', '말로 수정')}
          placeholder={say('Edit: weekdays at 10am', '수정: 평일 10시로')}
          onInput={(event) => setWords(event.currentTarget.value)}
        />
      </form>
      {error && <Note tone="bad">{error.message}</Note>}
    </section>
  );
}
