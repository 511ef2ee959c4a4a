// Who may read, somewhere else, what opsgate showed in one place. The inbox and the timeline follow the same rule.
import type { Redis } from 'ioredis';
import { isGranted, replyDestination, type Place, type Request } from '#libs/messages';

const PUBLIC_CHANNELS = 'public-channels';
/** Whoever may read the audit log can already see there what was said in any channel. */
const AUDIT_SOURCE = 'audit';

/** Something that was shown in `place`, and holds data of `sources`. */
export interface Restricted {
  place: Place;
  sources: string[];
}

export type Reader = Pick<Request, 'asker' | 'origin'>;
export type MayRead = (shown: Restricted) => boolean;

/** Remembers which Slack channels any member can open. A channel that is not known counts as private. */
export interface ChannelRecord {
  note(channel: string, isPublic: boolean): Promise<void>;
  /** A grant that the reader has and their channel lacks does not count, since the channel would see the answer. */
  mayRead(reader: Reader): Promise<MayRead>;
}

export function openChannelRecord(redis: Redis): ChannelRecord {
  return {
    async note(channel, isPublic) {
      await (isPublic ? redis.hset(PUBLIC_CHANNELS, channel, 1) : redis.hdel(PUBLIC_CHANNELS, channel));
    },

    async mayRead(reader) {
      const { asker } = reader;
      const here = replyDestination(reader);
      const publicChannels = await redis.hgetall(PUBLIC_CHANNELS);
      const channel = here.kind === 'thread' ? here.channel : here.kind === 'handler' && channelOf(here.place);
      const has = (source: string): boolean => isGranted(asker, source) && !asker.personalSources?.includes(source);

      function mayEnter(place: Place): boolean {
        if (place.kind === 'channel')
          return place.channel === channel || Object.hasOwn(publicChannels, place.channel) || has(AUDIT_SOURCE);
        const owner = place.kind === 'direct' ? `slack:${place.user}` : place.owner;
        return owner === undefined || (owner === asker.id && !here.isShared);
      }
      return ({ place, sources }) => mayEnter(place) && sources.every(has);
    },
  };
}

const channelOf = (place: Place): string | undefined => (place.kind === 'channel' ? place.channel : undefined);
