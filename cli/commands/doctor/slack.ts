import { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { counted, OpsError, type Logger } from '#libs/base';
import type { Config, Environment } from '#libs/config';
import { fault, ok, unproven, warning, type Finding, type Findings } from '#libs/sources/kit';
import {
  toSlackFailure,
  slackLibraryLogger,
  readSlackSettings,
  type SlackApi,
  type SlackSettings,
} from '../../../services/ingest/operator.ts';
import { botScopes } from '../init/slack-manifest.ts';
import type { Part } from './part.ts';
import { checkSlackIds, refusalReason } from './slack-ids.ts';

const APPS = 'https://api.slack.com/apps';

const Identity = z.object({
  team_id: z.string(),
  enterprise_id: z.string().nullish(),
  user_id: z.string(),
  bot_id: z.string(),
  team: z.string().optional(),
  user: z.string().default('opsgate'),
  response_metadata: z.object({ scopes: z.array(z.string()).optional() }).default({}),
});
const Opened = z.object({ url: z.url() });
const BotUser = z.object({ user: z.object({ profile: z.object({ api_app_id: z.string() }) }) });

export function slackPart(env: Environment, config: Config | undefined, log: Logger): Part {
  return {
    name: 'Slack',
    async *probe(): Findings {
      const settings = readSlackSettings(env);
      if (!settings)
        return yield warning(
          'Slack is not set up, so only the console, the command line and the API can ask.',
          'Run "opsgate init" to add it.',
        );

      const apiOf = (token: string): SlackApi => createApi(token, settings, log);
      const api = apiOf(settings.botToken);
      const signedIn = await api('auth.test', (client) => client.auth.test()).catch(refusalReason);
      if (typeof signedIn === 'string') {
        yield fault(
          `Slack refuses SLACK_BOT_TOKEN (${signedIn}).`,
          `Copy the Bot User OAuth Token from OAuth & Permissions at ${APPS}.`,
        );
        return yield await checkTransport(settings, apiOf, undefined);
      }
      const { team_id: team, user_id: user, bot_id: bot, ...identity } = Identity.parse(signedIn);
      yield ok(`SLACK_BOT_TOKEN signs in as @${identity.user} to ${identity.team ?? team}.`);
      yield* checkScopes(identity.response_metadata.scopes);

      const botUser = await api('users.info', (client) => client.users.info({ user })).catch(refusalReason);
      yield await checkTransport(settings, apiOf, BotUser.safeParse(botUser).data?.user.profile.api_app_id);
      const self = { team, organization: identity.enterprise_id ?? undefined, user, bot };
      if (config) yield* checkSlackIds({ api, self, handle: identity.user, log }, config, env);
    },
  };
}

function createApi(token: string, { apiUrl }: SlackSettings, log: Logger): SlackApi {
  const client = new WebClient(token, {
    slackApiUrl: apiUrl,
    retryConfig: { retries: 0 },
    maxRequestConcurrency: 8,
    logger: slackLibraryLogger(log),
  });
  return (_quota, call) =>
    call(client).catch((error: unknown) => {
      const failure = toSlackFailure(error);
      if (!failure.retryable) throw failure;
      throw new OpsError(`Slack gave no answer (${failure.reason}). Check the network and SLACK_API_URL.`, {
        code: failure.code,
      });
    });
}

function checkScopes(granted: string[] | undefined): Finding[] {
  if (!granted) return [unproven("Slack did not list the token's scopes.")];
  const needed = botScopes();
  const missing = needed.filter((scope) => !granted.includes(scope));
  if (missing.length === 0) return [ok(`It has all ${counted(needed.length, 'scope')} of the manifest.`)];
  const remedy = 'Add it to the Bot Token Scopes under OAuth & Permissions, and reinstall the app.';
  return missing.map((scope) => {
    const lacks = `SLACK_BOT_TOKEN lacks the scope ${scope}`;
    if (scope === 'files:read') return warning(`${lacks}, so an attached file cannot be imported.`, remedy);
    if (scope !== 'mpim:history') return fault(`${lacks}.`, remedy);
    return warning(
      `${lacks}, so group messages get no reply.`,
      `${remedy} Subscribe to the bot event message.mpim too.`,
    );
  });
}

async function checkTransport(
  { transport }: SlackSettings,
  apiOf: (token: string) => SlackApi,
  app: string | undefined,
): Promise<Finding> {
  if (transport.kind === 'http')
    return unproven('Only a request from Slack can prove SLACK_SIGNING_SECRET and the request URLs.');
  const remedy =
    'Under Basic Information, generate an app-level token with connections:write, and turn Socket Mode on.';
  // This call only returns a WebSocket address. Connecting to it would take events away from the running system.
  const opened = await apiOf(transport.appToken)('apps.connections.open', (client) =>
    client.apps.connections.open(),
  ).catch(refusalReason);
  if (typeof opened === 'string') return fault(`Slack refuses SLACK_APP_TOKEN (${opened}).`, remedy);
  const origin = new URL('/', Opened.parse(opened).url.replace(/^ws/, 'http'));
  // Any response proves that the host is reachable. A firewall or proxy may allow Slack's API but block this host.
  const response = await fetch(origin, { method: 'HEAD', redirect: 'manual' }).catch(() => undefined);
  if (!response)
    return fault(
      `Socket Mode connects to ${origin.host}, which cannot be reached.`,
      'Allow WebSockets to *.slack.com in the firewall or proxy.',
    );
  const owner = /^xapp-\d+-(A[A-Z\d]+)-/.exec(transport.appToken)?.[1];
  return app && owner && app !== owner
    ? fault(`SLACK_APP_TOKEN is of the app ${owner}, and SLACK_BOT_TOKEN of ${app}.`, 'Take both from the same app.')
    : ok('SLACK_APP_TOKEN may open Socket Mode connections.');
}
