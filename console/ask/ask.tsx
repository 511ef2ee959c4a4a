import { ArrowUp, SquarePen } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useAction } from '../client/action.ts';
import { submit } from '../client/api.ts';
import { useResource } from '../client/resource.ts';
import { Note } from '../components/marks.tsx';
import { Outage } from '../components/states.tsx';
import type { ChoiceView, Identity, Stamps } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { AttachButton, AttachedFile, readAttachment, type Attachment } from './attachment.tsx';
import { useConversation } from './conversation.ts';
import { Exchange } from './exchange.tsx';

/** A placeholder in an example, as in "room {code}". The reader has to fill it in before asking. */
const SLOT = /[{<]\w+[>}]/;
/**
 * How often the page checks whether a reply has changed. A card can be decided, undone or planned again from elsewhere
 * at any time.
 */
const STAMPS_EVERY_MS = 1_500;

export function Ask({ identity }: { identity: Identity }): VNode {
  const { name: conversation, turns, put, restart } = useConversation(identity.id);
  const ids = turns.map(({ id }) => id).join();
  const stamps = useResource<Stamps>(ids ? `/stamps?ids=${ids}` : undefined, STAMPS_EVERY_MS);
  const [draft, setDraft] = useState('');
  const [file, setFile] = useState<Attachment>();
  const box = useRef<HTMLTextAreaElement>(null);
  const { isBusy, error, run } = useAction();

  async function ask(text: string, attached?: Attachment): Promise<void> {
    const { id } = await submit({ text: text.trim(), file: attached?.text, conversation });
    put({ id, words: text.trim() });
    if (attached) setFile(undefined);
  }

  async function attach(files: File[]): Promise<void> {
    setFile(await readAttachment(files));
    if (!draft.trim()) suggest(say('import this into {zone}', '이 파일 {zone}에 등록해줘'));
  }

  async function choose({ label, form }: ChoiceView, language: string): Promise<void> {
    const { id } = await submit({ form, language, conversation });
    put({ id, words: label });
  }

  async function keep(keeps: string, language: string): Promise<void> {
    const text = language === 'ko' ? '이 답변 계속 받기' : 'keep this';
    const { id } = await submit({ text, keeps, conversation });
    put({ id, words: text });
  }

  /** Puts text in the question box for editing, and selects its first placeholder. */
  function suggest(text: string): void {
    const slot = SLOT.exec(text);
    setDraft(text);
    box.current?.focus();
    if (slot) requestAnimationFrame(() => box.current?.setSelectionRange(slot.index, slot.index + slot[0].length));
  }
  const askExample = (text: string): void => (SLOT.test(text) ? suggest(text) : run(() => ask(text)));

  function send(event: Event): void {
    event.preventDefault();
    // The draft is cleared only once the server has accepted it. Anything typed in the meantime is kept.
    if (draft.trim()) run(() => ask(draft, file).then(() => setDraft((typed) => typed.replace(draft, ''))));
    box.current?.focus();
  }

  return (
    <div class="page narrow ask">
      {turns.length === 0 ? (
        <Welcome examples={identity.examples} onAsk={askExample} />
      ) : (
        <div class="turns">
          <h1 class="unseen">{say('Conversation', '대화')}</h1>
          {turns.map((turn) => (
            <Exchange
              key={turn.id}
              turn={turn}
              stamp={stamps.data?.[turn.id]}
              isLast={turn === turns.at(-1)}
              seesAudit={identity.roles.includes('audit')}
              onSuggest={suggest}
              onChoose={(choice, language) => run(() => choose(choice, language))}
              onKeep={(language) => run(() => keep(turn.id, language))}
              onTurn={put}
              onDecided={stamps.reload}
            />
          ))}
          <Outage resource={stamps} />
        </div>
      )}
      <form class="composer" onSubmit={send}>
        {error && <Note tone="bad">{error.message}</Note>}
        {file && <AttachedFile name={file.name} onRemove={() => setFile(undefined)} />}
        <div class="panel">
          <textarea
            ref={box}
            rows={1}
            autofocus
            value={draft}
            aria-label={say('Question', '질문')}
            placeholder={say('Ask in English or Korean', '한국어나 영어로 물어보세요')}
            onInput={(event) => setDraft(event.currentTarget.value)}
            // While Korean is being composed, Enter only completes the syllable.
            onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
          />
          <AttachButton onPick={(files) => run(() => attach(files))} />
          {turns.length > 0 && (
            <button type="button" class="button bare" title={say('New conversation', '새 대화')} onClick={restart}>
              <SquarePen />
            </button>
          )}
          <button class="button primary" title={say('Send', '보내기')} disabled={isBusy || !draft.trim()}>
            <ArrowUp />
          </button>
        </div>
      </form>
    </div>
  );
}

function Welcome({ examples, onAsk }: { examples: Identity['examples']; onAsk: (text: string) => void }): VNode {
  return (
    <div class="welcome">
      <h1>{say('Ask your infrastructure', '인프라에 물어보세요')}</h1>
      <p>
        {say(
          'A read comes back at once, with its evidence. A change stops at a diff and a person.',
          '조회는 근거와 함께 바로 답하고, 변경은 사람이 차이를 확인한 뒤에만 적용합니다.',
        )}{' '}
        <button class="link" onClick={() => onAsk(say('help', '도움말'))}>
          {say('See all that it can do', '할 수 있는 일 모두 보기')}
        </button>
      </p>
      <div class="examples">
        {examples.map(({ title, questions }) => (
          <section key={title}>
            <h2>{title}</h2>
            {questions.map((question) => (
              <button key={question} class="button" onClick={() => onAsk(question)}>
                {question}
              </button>
            ))}
          </section>
        ))}
      </div>
    </div>
  );
}
