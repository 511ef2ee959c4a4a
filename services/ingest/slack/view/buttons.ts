import type { ActionsBlock, Button } from '@slack/types';
import { z } from 'zod';
import { clip, Language, type Phrase } from '#libs/base';
import type { Reply, Request } from '#libs/messages';

const MAX_LABEL_CHARS = 75;

const Decide = z.object({ to: z.enum(['approve', 'reject']), planId: z.string(), hash: z.string() });
const Stop = z.object({ to: z.literal('stop'), planId: z.string() });
const Revisit = z.object({ to: z.enum(['undo', 'resume']), requestId: z.string() });
/** The notice says which of the request's steps are ending. */
const Extend = z.object({ to: z.literal('extend'), requestId: z.string(), noticeId: z.string() });
const Review = z.object({ to: z.enum(['rate_good', 'rate_bad', 'show_code']), requestId: z.string() });
/** Keeps an answer as a watch. */
const Watch = z.object({ to: z.literal('watch'), requestId: z.string() });
/** `at` is the index of the item that the triage card showed, so that a click on an outdated card is ignored. */
const Mark = z.object({ to: z.enum(['keep', 'close', 'back', 'finish']), requestId: z.string(), at: z.int() });
/**
 * `at` is an index into the reply's choices or offers. The form or the change stays with the reply, since it can hold
 * personal data, and so that a click cannot alter it.
 */
const Choose = z.object({ to: z.enum(['choose', 'offer']), requestId: z.string(), at: z.int() });
/** One of a bulletin's own buttons, by its index in that edition. */
const Press = z.object({ to: z.literal('press'), bulletinId: z.string(), edition: z.int(), at: z.int() });
export type Press = z.infer<typeof Press>;
export type Choose = z.infer<typeof Choose>;
export type Extend = z.infer<typeof Extend>;
export type Mark = z.infer<typeof Mark>;
export type Decide = z.infer<typeof Decide | typeof Stop>;
export type Revisit = z.infer<typeof Revisit>;
export type Review = z.infer<typeof Review>;

/** What a button asks for. It travels in the button's value, so a click names exactly the card that was seen. */
export const ButtonAction = z
  .discriminatedUnion('to', [Decide, Stop, Revisit, Extend, Review, Watch, Mark, Choose, Press])
  .and(z.object({ language: Language }));
export type ButtonAction = z.infer<typeof ButtonAction>;

/**
 * Matches the ids of our buttons. Buttons stay in Slack for ever, so each id carries the version of its value's format.
 */
export const BUTTON_ID = /^button:1:/;

/** A button whose label is always the same. */
export type FixedAction = Exclude<ButtonAction, Choose | Press>;

const APPEARANCE: Record<FixedAction['to'], { label: Phrase; style?: Button['style'] }> = {
  approve: { label: { en: 'Approve', ko: '승인' }, style: 'primary' },
  reject: { label: { en: 'Reject', ko: '거부' }, style: 'danger' },
  stop: { label: { en: 'Stop', ko: '중지' }, style: 'danger' },
  undo: { label: { en: 'Undo', ko: '되돌리기' } },
  resume: { label: { en: 'Plan the rest again', ko: '남은 작업 다시 계획' } },
  extend: { label: { en: 'Extend', ko: '연장' } },
  rate_good: { label: { en: '👍', ko: '👍' } },
  rate_bad: { label: { en: '👎', ko: '👎' } },
  show_code: { label: { en: 'Show code', ko: '코드 보기' } },
  watch: { label: { en: 'Keep this', ko: '계속 받기' } },
  keep: { label: { en: 'Keep', ko: '유지' } },
  close: { label: { en: 'Close', ko: '닫기' }, style: 'danger' },
  back: { label: { en: 'Back', ko: '이전' } },
  finish: { label: { en: 'Finish here', ko: '여기서 마치기' } },
};

export const REVIEWS = Review.shape.to.options;

export function isReview(buttonAction: ButtonAction): buttonAction is ButtonAction & Review {
  return Review.safeParse(buttonAction).success;
}

export function isMark(buttonAction: ButtonAction): buttonAction is ButtonAction & Mark {
  return Mark.safeParse(buttonAction).success;
}

export function isChoice(buttonAction: ButtonAction): buttonAction is ButtonAction & Choose {
  return Choose.safeParse(buttonAction).success;
}

/** Whether the button is under an answer, and so for those who may ask there. The other buttons are on cards. */
export function isUnderAnswer(buttonAction: ButtonAction): boolean {
  return (
    isReview(buttonAction) ||
    isMark(buttonAction) ||
    isChoice(buttonAction) ||
    ['press', 'watch'].includes(buttonAction.to)
  );
}

/** The changes that a reply offers, and then its next questions. */
export function choiceRows({ request, offers = [], choices = [] }: Reply): ActionsBlock[] {
  return [...choiceRow(request, 'offer', offers), ...choiceRow(request, 'choose', choices)];
}

function choiceRow({ id, language }: Request, to: Choose['to'], labelled: { label: string }[]): ActionsBlock[] {
  const elements = labelled.map(({ label }, at) => labelledButton(label, { to, requestId: id, at, language }));
  return elements.length > 0 ? [{ type: 'actions', elements }] : [];
}

export function labelledButton(label: string, buttonAction: ButtonAction & (Choose | Press)): Button {
  return {
    type: 'button',
    // The ids of one block's buttons must differ.
    action_id: `button:1:${buttonAction.to}:${buttonAction.at}`,
    text: { type: 'plain_text', text: clip(label, MAX_LABEL_CHARS), emoji: false },
    value: JSON.stringify(buttonAction),
  };
}

export function buttonRow(buttonActions: FixedAction[]): ActionsBlock[] {
  return buttonActions.length > 0 ? [{ type: 'actions', elements: buttonActions.map(toButton) }] : [];
}

function toButton(buttonAction: FixedAction): Button {
  const { label, style } = APPEARANCE[buttonAction.to];
  return {
    type: 'button',
    action_id: `button:1:${buttonAction.to}`,
    text: { type: 'plain_text', text: label[buttonAction.language] },
    value: JSON.stringify(buttonAction),
    style,
  };
}
