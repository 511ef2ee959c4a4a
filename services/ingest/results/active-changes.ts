// The timed changes that stand now, as one reader may see them.
import { readActiveChanges } from '#libs/changes';
import { isGranted, replyDestination, type ActiveChange, type Request } from '#libs/messages';
import type { Service } from '#libs/runtime';

/** A request with no more steps than this has a line for each. */
const MAX_APART = 5;

export interface ActiveList {
  /** One for each step. Those in trouble come first, and then those that end soonest. */
  changes: ActiveChange[];
  /** How many more stand, whose records could not be opened. */
  unread: number;
}

/** Lists the changes of every source that the reader is granted. In a channel, the channel must be granted it too. */
export type ListActive = (reader: Pick<Request, 'asker' | 'origin'>) => Promise<ActiveList>;

export function createActiveList({ redis, sealer }: Pick<Service, 'redis' | 'sealer'>): ListActive {
  const activeSealer = sealer('active');
  return async (reader) => {
    const { changes, unread } = await readActiveChanges(redis, activeSealer);
    const withheld = (replyDestination(reader).isShared && reader.asker.personalSources) || [];
    const visible = changes.filter(({ source }) => isGranted(reader.asker, source) && !withheld.includes(source));
    return { changes: visible.sort((a, b) => Number(!a.trouble) - Number(!b.trouble)), unread };
  };
}

/** Groups the steps into the lines of a list. The many steps of one request share a line, unless their trouble differs. */
export function groupActive(changes: ActiveChange[]): [ActiveChange, ...ActiveChange[]][] {
  const groups = Map.groupBy(changes, ({ request, trouble }) => `${request.id} ${trouble?.en}`);
  return [...groups.values()].flatMap(([first, ...rest]): [ActiveChange, ...ActiveChange[]][] => {
    if (!first) return [];
    return rest.length < MAX_APART ? [first, ...rest].map((change) => [change]) : [[first, ...rest]];
  });
}
