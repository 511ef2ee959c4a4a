import type { Button } from '@slack/types';
import { z } from 'zod';
import { Language, type Phrase } from '#libs/language';

/** What a button asks for. It travels in the button's value, so a click names exactly the card that was seen. */
export const Choice = z.discriminatedUnion('to', [
  z.object({ to: z.enum(['approve', 'reject']), planId: z.string(), hash: z.string(), language: Language }),
  z.object({ to: z.enum(['undo', 'resume']), requestId: z.string(), language: Language }),
]);
export type Choice = z.infer<typeof Choice>;

/** Buttons stay in Slack for ever, so their ids carry the version of what they hold. */
export const BUTTON_ID = /^card:1:/;

const LOOKS: Record<Choice['to'], { label: Phrase; style?: Button['style'] }> = {
  approve: { label: { en: 'Approve', ko: '승인' }, style: 'primary' },
  reject: { label: { en: 'Reject', ko: '거부' }, style: 'danger' },
  undo: { label: { en: 'Undo', ko: '되돌리기' } },
  resume: { label: { en: 'Plan the rest again', ko: '남은 작업 다시 계획' } },
};

export function buttonOf(choice: Choice): Button {
  const { label, style } = LOOKS[choice.to];
  return {
    type: 'button',
    action_id: `card:1:${choice.to}`,
    text: { type: 'plain_text', text: label[choice.language] },
    value: JSON.stringify(choice),
    style,
  };
}
