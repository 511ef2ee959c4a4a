// Who may see a reply. A source can be granted to a person and not to the channel that they ask in.
import { OpsError } from '#libs/base';
import { isGranted, replyDestination, sourcesUsed, type Asker, type Reply, type Request } from '#libs/messages';

/** Whether others can read the reply: it goes to a Slack channel or a group message. */
export const isInChannel = (request: Pick<Request, 'origin'>): boolean => replyDestination(request).isShared;

/**
 * Whether a reply to a question in a channel used a source that is granted to the asker but not to the channel. Such a
 * reply goes by direct message, and no part of it may be shown in the channel.
 */
export function isPrivate({ request, evidence }: Reply): boolean {
  if (!isInChannel(request)) return false;
  const isPersonal = (source: string): boolean => request.asker.personalSources?.includes(source) ?? false;
  return Boolean(evidence.personalSources?.length) || evidence.calls.some(({ source }) => isPersonal(source));
}

/** The sources that a reply used and that the viewer is not granted. The viewer may be someone other than the asker. */
export function withheldSources(viewer: Asker, reply: Reply): string[] {
  return sourcesUsed(reply).filter((source) => !isGranted(viewer, source));
}

/** Whether the viewer is granted every source that the request called, including any that the asker was refused. */
export function maySeeCalls(viewer: Asker, { evidence }: Reply): boolean {
  return evidence.calls.every(({ source }) => isGranted(viewer, source));
}

/** Throws if an earlier answer went by direct message. A command calls this before it repeats that answer. */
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
