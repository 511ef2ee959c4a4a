import { formatInstant, type Locale } from '#libs/base';
import { groupActive, type ActiveList } from '../results/active-changes.ts';
import { titleOf } from '../results/standing.ts';
import type { ActiveView } from './views.ts';

export function activeView({ changes, unread }: ActiveList, { language, timezone }: Locale): ActiveView {
  return {
    changes: groupActive(changes).map((group) => {
      const [{ request, approver, endsAt, trouble }] = group;
      return {
        id: request.id,
        steps: group.map(({ step }) => step),
        title: titleOf(group, language),
        requester: request.asker.id,
        approver,
        endsAt,
        end: formatInstant(endsAt, timezone),
        trouble: trouble?.[language],
      };
    }),
    unread,
  };
}
