import { RotateCw, TimerReset, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { call } from '../client/api.ts';
import { say } from '../browser/locale.ts';

const BUTTONS = {
  undo: { Icon: Undo2, title: say('Undo', '되돌리기') },
  resume: { Icon: RotateCw, title: say('Plan the rest again', '남은 작업 다시 계획') },
  extend: { Icon: TimerReset, title: say('Extend', '연장') },
};
const UNANSWERED = say(
  'The approval service did not answer in time. If it makes the plan later, that will be under Approvals.',
  '승인 서비스가 제때 응답하지 않았습니다. 나중에 계획이 만들어지면 승인 화면에 표시됩니다.',
);

export type Revisit = keyof typeof BUTTONS;

interface Opened {
  id: string;
  status: string;
  text: string;
  plans?: object;
}

/**
 * Asks for a new plan about an earlier change, and returns the id of its request. If the same one is already open, the
 * server returns that request and opens no second one. Throws the reason if there is no plan.
 */
export async function revisit(earlierId: string, to: Revisit, steps?: object[]): Promise<string> {
  const { id, status, text, plans } = await call<Opened>('POST', `/requests/${earlierId}/${to}`, { body: { steps } });
  if (!plans) throw new Error(status === 'working' ? UNANSWERED : text);
  return id;
}

export function RevisitButton({
  to,
  disabled,
  onClick,
}: {
  to: Revisit;
  disabled: boolean;
  onClick: () => void;
}): VNode {
  const { Icon, title } = BUTTONS[to];
  return (
    <button class="button" data-acts disabled={disabled} onClick={onClick}>
      <Icon />
      {title}
    </button>
  );
}
