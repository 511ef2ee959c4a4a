import { Inbox as InboxIcon } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { say } from '../browser/locale.ts';
import { useResource, type Resource } from '../client/resource.ts';
import type { Identity, InboxView } from '../client/views.ts';
import { ToneIcon } from '../components/marks.tsx';
import { Empty, Fold, Loaded } from '../components/states.tsx';
import { markSeen, seenUpTo } from './seen.ts';
import { Thread } from './thread.tsx';

type Threads = InboxView['threads'];

/** `latest` is the first page, which the shell keeps fresh for its count. */
export function Inbox({ identity, latest }: { identity: Identity; latest: Resource<InboxView> }): VNode {
  const [seen] = useState(() => seenUpTo(identity.id));
  const [before, setBefore] = useState<number>();
  const older = useResource<InboxView>(before === undefined ? undefined : `/inbox?before=${before}`);
  const newest = latest.data?.threads[0]?.cursor;
  useEffect(() => {
    if (newest) markSeen(identity.id, newest);
  }, [identity.id, newest]);

  return (
    <div class="page narrow inbox">
      <header>
        <h1>{say('Inbox', '알림함')}</h1>
      </header>
      <Loaded resource={before === undefined ? latest : older}>
        {({ threads, next }) => (
          <>
            {threads.length > 0 && <List key={before} threads={threads} seen={seen} identity={identity} />}
            {threads.length === 0 && next === undefined && before === undefined && <Nothing />}
            <div class="row">
              {before !== undefined && (
                <button class="button" onClick={() => setBefore(undefined)}>
                  {say('Newest', '최신')}
                </button>
              )}
              {next !== undefined && (
                <button class="button" onClick={() => setBefore(next)}>
                  {say('Older', '이전')}
                </button>
              )}
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}

function List({ threads, seen, identity }: { threads: Threads; seen: number; identity: Identity }): VNode {
  // A thread that arrives later stays closed, so that it does not push away what is being read.
  const [openId] = useState(threads[0]?.id);
  return (
    <div class="panel list">
      {threads.map((thread) => (
        <Fold
          key={thread.id}
          class="past"
          startsOpen={thread.id === openId}
          summary={<Summary thread={thread} isNew={thread.cursor > seen} />}
        >
          <Thread id={thread.id} stamp={thread.stamp} identity={identity} />
        </Fold>
      ))}
    </div>
  );
}

function Summary({ thread, isNew }: { thread: Threads[number]; isNew: boolean }): VNode {
  const { tone, headline, about, at, replies } = thread;
  const count = replies > 0 && say(`${replies} ${replies === 1 ? 'reply' : 'replies'}`, `답글 ${replies}개`);
  return (
    <>
      <span class="tone">
        <ToneIcon tone={tone} />
      </span>
      <span class="gist" data-new={isNew || undefined}>
        {headline}
      </span>
      <span class="quiet">{[about, count, at].filter(Boolean).join(' · ')}</span>
    </>
  );
}

function Nothing(): VNode {
  return (
    <Empty Icon={InboxIcon} title={say('Nothing yet', '아직 받은 소식이 없습니다')}>
      {say(
        'Alerts, and what your watches find, stay here for 30 days. To start a watch, ask "watch example.com".',
        '알림과 감시 결과가 30일 동안 여기에 남습니다. 감시를 시작하려면 "example.com 감시해줘"라고 질문하세요.',
      )}
    </Empty>
  );
}
