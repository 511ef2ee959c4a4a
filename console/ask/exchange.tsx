import { Eye, ThumbsDown, ThumbsUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../client/action.ts';
import { call } from '../client/api.ts';
import { Change } from '../approvals/change.tsx';
import { TimelineLink } from '../audit/timeline.tsx';
import { Note } from '../components/marks.tsx';
import { Working } from '../components/states.tsx';
import type { ChoiceView, ReplyView } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { Answer, Evidence } from './answer.tsx';
import { useReply, type Turn } from './conversation.ts';

const RATINGS = [
  { rating: 'up', Icon: ThumbsUp, title: say('Good answer', '좋은 답변') },
  { rating: 'down', Icon: ThumbsDown, title: say('Bad answer', '아쉬운 답변') },
] as const;

interface Props {
  turn: Turn;
  stamp: string | undefined;
  isLast: boolean;
  seesAudit: boolean;
  onSuggest: (text: string) => void;
  onChoose: (choice: ChoiceView, language: string) => void;
  onKeep: (language: string) => void;
  onTurn: (turn: Turn) => void;
  onDecided: () => Promise<void>;
}

/** Shows one question and its latest reply. */
export function Exchange({
  turn,
  stamp,
  isLast,
  seesAudit,
  onSuggest,
  onChoose,
  onKeep,
  onTurn,
  onDecided,
}: Props): VNode {
  const { reply, error } = useReply(turn.id, stamp);
  const [typed] = useState(turn.words);
  const question = typed ?? reply?.question;
  const action = useAction();
  const article = useRef<HTMLElement>(null);
  const isSettled = reply !== undefined && reply.stage !== 'working';

  // The last exchange is a screen tall from the start, so its answer arrives with no further scrolling.
  useEffect(() => {
    if (isLast) article.current?.scrollIntoView();
  }, [isLast]);
  // After a reload the earlier exchanges fill in above the last one, and would push it out of view.
  const isRestored = typed === undefined && reply !== undefined;
  useLayoutEffect(() => {
    if (isRestored) article.current?.parentElement?.querySelector('article:last-of-type')?.scrollIntoView();
  }, [isRestored]);

  async function rate(given: 'up' | 'down'): Promise<void> {
    await call('POST', `/requests/${turn.id}/feedback`, { body: { rating: given } });
    onTurn({ ...turn, rating: given });
  }

  async function takeOffer(number: number): Promise<void> {
    const { id } = await call<{ id: string }>('POST', `/requests/${turn.id}/offers/${number}`);
    onTurn({ id });
  }

  return (
    <article class="stack" ref={article}>
      {question && <h2 class="question">{question}</h2>}
      <div class="stack" lang={reply?.language}>
        <div class="stack" aria-live="polite">
          {reply?.reading && <p class="reading">{reply.reading}</p>}
          {(reply ?? !error) && <Headline reply={reply} />}
          {reply?.change && <Change change={reply.change} onDecided={onDecided} onRevisit={(id) => onTurn({ id })} />}
        </div>
        {reply && (
          <Answer
            reply={reply}
            onSuggest={onSuggest}
            onChoose={(choice) => onChoose(choice, reply.language)}
            onOffer={(number) => action.run(() => takeOffer(number))}
          />
        )}
      </div>
      {(error ?? action.error) && <Note tone="bad">{(error ?? action.error)?.message}</Note>}
      {isSettled && (
        <footer class="evidence">
          <Evidence reply={reply} />
          <div class="row">
            {reply.isKeepable && (
              <button class="button bare" data-acts onClick={() => onKeep(reply.language)}>
                <Eye />
                {say('Keep this', '계속 받기')}
              </button>
            )}
            {seesAudit && <TimelineLink id={turn.id} />}
            {reply.stage === 'answered' &&
              RATINGS.map(({ rating: value, Icon, title }) => (
                <button
                  key={value}
                  class="button bare"
                  title={title}
                  data-acts
                  aria-pressed={turn.rating === value}
                  onClick={() => action.run(() => rate(value))}
                >
                  <Icon />
                </button>
              ))}
          </div>
        </footer>
      )}
    </article>
  );
}

function Headline({ reply }: { reply: ReplyView | undefined }): VNode | null {
  if (reply?.change?.cards.some(({ headline, recorded }) => recorded !== undefined || headline === reply.headline))
    return null;
  if (!reply || reply.stage === 'working') return <Working>{reply?.headline}</Working>;
  if (reply.stage === 'refused') return <Note tone="warn">{reply.headline}</Note>;
  if (reply.stage === 'failed') return <Note tone={reply.choices.length > 0 ? 'warn' : 'bad'}>{reply.headline}</Note>;
  return <p class="headline">{reply.headline}</p>;
}
