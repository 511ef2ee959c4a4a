import { Fragment, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Answer, Evidence } from '../ask/answer.tsx';
import { useConversation } from '../ask/conversation.ts';
import { say } from '../browser/locale.ts';
import { go } from '../browser/route.ts';
import { useAction } from '../client/action.ts';
import { call, submit } from '../client/api.ts';
import { useResource } from '../client/resource.ts';
import type { BulletinView, Identity, ThreadView } from '../client/views.ts';
import { Note } from '../components/marks.tsx';
import { Loaded } from '../components/states.tsx';

/** Shows a bulletin and its replies. They are read again whenever `stamp` changes. */
export function Thread({ id, stamp, identity }: { id: string; stamp: string; identity: Identity }): VNode {
  return (
    <Loaded resource={useResource<ThreadView>(`/inbox/${id}?stamp=${stamp}`)}>
      {({ bulletins, earlier }) =>
        bulletins.map((bulletin, index) => (
          <Fragment key={bulletin.id}>
            <Bulletin bulletin={bulletin} isFirst={index === 0} identity={identity} />
            {index === 0 && earlier > 0 && (
              <Note tone="neutral">
                {say(`Earlier replies not shown: ${earlier}.`, `이전 답글 ${earlier}개는 표시하지 않습니다.`)}
              </Note>
            )}
          </Fragment>
        ))
      }
    </Loaded>
  );
}

function Bulletin({
  bulletin,
  isFirst,
  identity,
}: {
  bulletin: BulletinView;
  isFirst: boolean;
  identity: Identity;
}): VNode {
  const { id, edition, at, reply, buttons } = bulletin;
  const { name: conversation, put } = useConversation(identity.id);
  const { isBusy, error, run } = useAction();
  const [told, setTold] = useState<string>();
  const click = <Result,>(path: string): Promise<Result> =>
    call('POST', `/bulletins/${id}/${path}`, { body: { edition } });

  /** A drill-down or an offer is the reader's own request, so it goes on in their conversation. */
  function continueIn(opening: () => Promise<{ id: string }>): void {
    run(async () => {
      put({ id: (await opening()).id });
      go('ask');
    });
  }

  return (
    <article class="stack" lang={reply.language}>
      <p class="reading">{[at, reply.reading].filter(Boolean).join(' · ')}</p>
      {/* The first headline is the thread's title. */}
      {!isFirst && <p class="headline">{reply.headline}</p>}
      <Answer
        reply={reply}
        path={`/inbox/${id}`}
        onChoose={({ form }) => continueIn(() => submit({ form, language: reply.language, conversation }))}
        onOffer={(number) => continueIn(() => click(`offers/${number}`))}
      />
      {buttons.length > 0 && (
        <div class="row">
          {buttons.map((label, index) => (
            <button
              key={index}
              class="button"
              data-acts
              disabled={isBusy}
              onClick={() => run(async () => setTold((await click<{ text: string }>(`buttons/${index + 1}`)).text))}
            >
              {label}
            </button>
          ))}
        </div>
      )}
      {told && <Note tone="neutral">{told}</Note>}
      {error && <Note tone="bad">{error.message}</Note>}
      {reply.footer.length > 0 && (
        <footer class="evidence">
          <Evidence reply={reply} />
        </footer>
      )}
    </article>
  );
}
