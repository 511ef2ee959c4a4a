import { catalogs } from '#libs/connectors';
import { createMatcher } from '#libs/matcher';
import { givenUp, type Received } from '#libs/messages';
import { connectModel, type Running, type Service } from '#libs/service';
import { classifyByModel } from './by-model.ts';
import { classifyByRules } from './by-rules.ts';

export async function start(service: Service): Promise<Running> {
  const matcher = createMatcher(catalogs);
  const askModel = connectModel(service);
  const giveUp = ({ request }: Received): Promise<void> => service.reply(request, givenUp(request));

  service.bus.consume('received', {
    concurrency: 64,
    handle: (received) => classifyByRules(service, matcher, received),
    giveUp,
  });
  // A queue of its own, so that a slow model never holds up a question that the rules can place.
  service.bus.consume('unsure', {
    concurrency: 16,
    handle: (unsure, { signal }) => classifyByModel(service, askModel, unsure, signal),
    giveUp,
  });
  return {};
}
