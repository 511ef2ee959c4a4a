import { OpsError } from '#libs/base';
import type { Origin, Reply } from '#libs/messages';

export function isDirectChannel(id: string): boolean {
  return id.startsWith('D');
}

/** Whether others read along: a Slack channel or a group message. */
export function isInChannel(origin: Origin): boolean {
  return origin.surface === 'slack' && !isDirectChannel(origin.channel);
}

/** The sources behind a reply that its asker is granted and the channel is not. */
export function privateSourcesOf({ request: { origin, asker }, evidence }: Reply): string[] {
  if (!isInChannel(origin)) return [];
  const called = asker.personalSources?.filter((name) => evidence.calls.some(({ source }) => source === name));
  return [...new Set([...(evidence.personalSources ?? []), ...(called ?? [])])];
}

/** Such a reply goes to its asker by direct message, and nothing of it may show where it was asked for. */
export function isPrivate(reply: Reply): boolean {
  return privateSourcesOf(reply).length > 0;
}

/** For a command that would repeat an earlier answer of its conversation. */
export function refuseIfPrivate(earlier: Reply): void {
  if (!isPrivate(earlier)) return;
  throw new OpsError(
    {
      en: 'That answer went by direct message, so I cannot repeat any of it here. Use the buttons under it, or ask the question and then this in a direct message.',
      ko: '그 답변은 DM으로 보냈기 때문에 이곳에는 내용을 옮길 수 없습니다. 답변 아래의 버튼을 쓰거나, DM에서 다시 질문한 뒤 요청해 주세요.',
    },
    { code: 'answer_private', failure: 'refused' },
  );
}
