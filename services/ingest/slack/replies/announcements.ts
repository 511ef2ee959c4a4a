import type { Logger } from '#libs/base';
import type { Policy } from '#libs/config';
import type { ReplyPoster } from '../../replies/relay.ts';
import { isRefusal } from '../client/api.ts';
import { expandRecipients, type Directory } from '../client/directory.ts';
import { postOnce, type WithPost } from '../posts/posts.ts';
import { noteContent } from '../view/pages.ts';

/**
 * Posts an announcement, such as a budget warning, in the first channel of `slack.channels`. If that fails, the
 * announcement goes to the approvers. If that fails too, it goes to the people in `slack.users`.
 */
export function createAnnouncer(
  { channels, approvers, users }: Policy['slack'],
  withPost: WithPost,
  directory: Directory,
  log: Logger,
): ReplyPoster['announce'] {
  return async ({ id, text }) => {
    /**
     * Posts to one recipient, and returns false if Slack refuses. A member id addresses that person's direct messages.
     */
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
      const recipients = await expandRecipients(audience, directory);
      if ((await Promise.all(recipients.map(tell))).includes(true)) return;
    }
    log.warn({ announcementId: id }, 'an announcement reached nobody');
  };
}
