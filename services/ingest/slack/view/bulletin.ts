import type { Button } from '@slack/types';
import type { KeptBulletin } from '../../bulletins/bulletin.ts';
import { plainView, richView, type AnswerView } from './answer.ts';
import { labelledButton } from './buttons.ts';
import { withMentions } from './mentions.ts';

/** Renders a bulletin as one message: its mentions, its answer as any other, and its own buttons. */
export function bulletinView(bulletin: KeptBulletin, isPlain: boolean, uploadFailure?: string): AnswerView {
  const { id: bulletinId, edition, shown, buttons, mention } = bulletin;
  const { language } = shown.request;
  const elements = buttons.map(({ label }, at): Button =>
    labelledButton(label, { to: 'press', bulletinId, edition, at, language }),
  );
  const { content, files } = (isPlain ? plainView : richView)(shown, uploadFailure);
  const row = isPlain || elements.length === 0 ? [] : [{ type: 'actions', elements } as const];
  return { content: withMentions({ ...content, blocks: [...content.blocks, ...row] }, mention), files };
}
