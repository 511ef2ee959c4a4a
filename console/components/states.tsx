// Components for the states of a view: empty, loading, failed and folded.
import { ChevronRight, LoaderCircle, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Resource } from '../client/resource.ts';
import { say } from '../browser/locale.ts';
import { Note } from './marks.tsx';

export function Empty(props: { Icon: LucideIcon; title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <props.Icon />
      <h3>{props.title}</h3>
      <p>{props.children}</p>
    </div>
  );
}

export function Working({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="working" role="status">
      <LoaderCircle />
      {children}
    </p>
  );
}

/**
 * Shows a resource's data, a loading indicator or an error. Earlier data stays in view, dimmed, while new data loads.
 */
export function Loaded<Data>(props: { resource: Resource<Data>; children: (data: Data) => ComponentChildren }): VNode {
  const { data, error, isStale } = props.resource;
  return (
    <div class="loaded" aria-busy={isStale}>
      {data === undefined ? !error && <Working>{say('Loading…', '불러오는 중…')}</Working> : props.children(data)}
      <Outage resource={props.resource} />
    </div>
  );
}

/** Shows the error of a failed fetch. If older data is on screen, the error floats over it so that nothing moves. */
export function Outage({ resource: { data, error, reload } }: { resource: Resource<unknown> }): VNode | null {
  if (!error) return null;
  return (
    <div class={data === undefined ? undefined : 'outage'}>
      <Note tone="bad">
        {error.message}{' '}
        {data !== undefined && say('What is shown may be out of date. ', '표시된 내용은 최신이 아닐 수 있습니다. ')}
        <button class="link" onClick={() => void reload()}>
          {say('Try again', '다시 시도')}
        </button>
      </Note>
    </div>
  );
}

interface FoldProps {
  summary: ComponentChildren;
  class?: string;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** A collapsible section. Its content is rendered only while it is open, so that a list of a thousand stays fast. */
export function Fold({ summary, children, class: look = '', startsOpen = false }: FoldProps): VNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details class={`fold ${look}`} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}
