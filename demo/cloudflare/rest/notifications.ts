import { page } from '../http/listing.ts';
import { ApiError } from '../http/reply.ts';
import { accountRoute, type Route } from '../http/route.ts';

const PAGES = { min: 5, max: 1000, usual: 25 };

export const notificationRoutes: Route[] = [
  accountRoute('GET', '/alerting/v3/history', 'account:read', ({ account, query }) => {
    const since = query.since === undefined ? -Infinity : Date.parse(query.since);
    const before = query.before === undefined ? Infinity : Date.parse(query.before);
    if (Number.isNaN(since) || Number.isNaN(before)) throw new ApiError(400, 1001, 'A time must be in RFC 3339');
    const within = account.notifications.filter(({ sent }) => since < Date.parse(sent) && Date.parse(sent) < before);
    return page(within, query, PAGES);
  }),
];
