import type { Notice } from '#libs/messages';
import type { Content } from '../posts/posts.ts';
import { buttonRow } from './buttons.ts';
import { noteContent } from './pages.ts';

/** Renders a notice as one message. `text` is the notice's text, with people by their names. */
export function noticeContent({ id: noticeId, kind, request }: Notice, text: string): Content {
  const note = noteContent(kind === 'not_lifted' ? `⚠️ ${text}` : text);
  if (kind !== 'ending') return note;
  const extend = { to: 'extend', requestId: request.id, noticeId, language: request.language } as const;
  return { ...note, blocks: [...note.blocks, ...buttonRow([extend])] };
}
