import type { Logger } from '#libs/base';
import type { Policy } from '#libs/config';
import type { Outlet } from '../surface.ts';
import { isRefusal } from './api.ts';
import type { Directory } from './directory.ts';
import { postOnce, type WithPost } from './posts.ts';
import { recipientsOf } from './recipients.ts';
import { noteContent } from './view/index.ts';

export function createAnnouncer(
  { channels, approvers, users }: Policy['slack'],
  withPost: WithPost,
  directory: Directory,
  log: Logger,
): Outlet['announce'] {
  return async ({ id, text }) => {
    /** False when Slack will not take a message there. A member id addresses that person's direct messages. */
    async function tell(channel: string): Promise<boolean> {
      try {
        await postOnce(withPost, `announcement:${id}:${channel}`, { channel }, noteContent(text));
        return true;
      } catch (err) {
        if (!isRefusal(err)) throw err;
        log.warn({ err, channel }, 'slack refused an announcement');
        return false;
      }
    }

    for (const audience of [channels.slice(0, 1), approvers, users]) {
      const recipients = await recipientsOf(audience, directory);
      if ((await Promise.all(recipients.map(tell))).includes(true)) return;
    }
    log.warn({ announcementId: id }, 'an announcement reached nobody');
  };
}
