// Posts bulletins. Each is first kept, for the console's inbox, and then queued for Slack if that is its place.
import { OpsError, type Phrase } from '#libs/base';
import { placeId, whoAsked, type Reply } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Clicker } from '../decisions/revisits.ts';
import type { Results } from '../results/results.ts';
import { keptId, toKept, type Bulletin, type KeptBulletin } from './bulletin.ts';
import type { BulletinStore } from './store.ts';

/** With back-off these take some hours. Slack takes one message a second in a channel, and many watches run at nine. */
const POSTING_ATTEMPTS = 400;

const GONE = { en: 'That button no longer does anything.', ko: '더 이상 사용할 수 없는 버튼입니다.' };

/** The clicker may see the bulletin and may ask there. Returns what to tell the clicker. */
export type ButtonHandler = (clicker: Clicker, value: string) => Promise<Phrase>;

export interface Bulletins {
  /** Resolves once the bulletin is kept and queued. Safe to repeat. */
  post(bulletin: Bulletin): Promise<void>;
  onButton(action: string, handler: ButtonHandler): void;
  /** Presses a button of a bulletin that the clicker may see. A click on an earlier edition does nothing. */
  press(clicker: Clicker, bulletin: KeptBulletin, button: { edition: number; at: number }): Promise<Phrase>;
}

export interface BulletinPoster {
  /** Brings Slack up to date with the thread that a bulletin is in. If it throws, it is called again. */
  showBulletins(id: string): Promise<void>;
}

interface BulletinOptions extends Pick<Service, 'bus'> {
  store: BulletinStore;
  results: Pick<Results, 'read'>;
  slack: Promise<BulletinPoster> | undefined;
}

export function createBulletins({ bus, store, results, slack }: BulletinOptions): Bulletins {
  const handlers = new Map<string, ButtonHandler>();

  /** A reply was read with the rights of its own place, and may show personal data there. */
  async function replyFor({ replyId, place, answer }: Bulletin): Promise<Reply | undefined> {
    const reply = replyId === undefined ? undefined : await results.read(replyId);
    const principal = reply && whoAsked(reply.request);
    if (principal && !('place' in principal && placeId(principal.place) === placeId(place)))
      throw new OpsError('A bulletin cannot show a reply that was made for another place.', { code: 'wrong_place' });
    if (!reply && !answer) throw new OpsError('The bulletin has nothing to show.', { code: 'bulletin_empty' });
    return reply;
  }

  /** Threads are one level deep. A reply to a bulletin that is gone, or is elsewhere, starts a thread. */
  async function threadOf({ under, place }: KeptBulletin): Promise<string | undefined> {
    const parent = under === undefined ? undefined : await store.read(under);
    return parent && placeId(parent.place) === placeId(place) ? (parent.under ?? parent.id) : undefined;
  }

  bus.consume('bulletins', {
    concurrency: 8,
    attempts: POSTING_ATTEMPTS,
    handle: async ({ id }) => (await slack)?.showBulletins(id),
  });

  return {
    async post(given) {
      const id = keptId(given.id);
      const earlier = await store.read(id);
      const place = earlier?.place ?? given.place;
      if (placeId(place) !== placeId(given.place))
        throw new OpsError('A bulletin cannot move to another place.', { code: 'wrong_place' });
      if (!earlier || earlier.edition < given.edition) {
        const bulletin = toKept(given, await replyFor(given));
        await store.put({ ...bulletin, under: earlier ? earlier.under : await threadOf(bulletin) });
      }
      if (slack && place.kind !== 'console') await bus.publish('bulletins', `${id}:${given.edition}`, { id });
    },

    onButton: (action, handler) => void handlers.set(action, handler),

    async press(clicker, bulletin, { edition, at }) {
      const button = bulletin.edition === edition ? bulletin.buttons[at] : undefined;
      return (button && (await handlers.get(button.action)?.(clicker, button.value))) ?? GONE;
    },
  };
}
