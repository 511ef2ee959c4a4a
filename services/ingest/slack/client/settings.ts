import { OpsError } from '#libs/base';
import { readProxySettings, type ProxySettings } from '#libs/runtime';

export interface SlackSettings {
  botToken: string;
  apiUrl: string;
  proxy: ProxySettings | undefined;
  transport: { kind: 'socket'; appToken: string } | { kind: 'http'; signingSecret: string };
}

type Environment = Record<string, string | undefined>;

/** Undefined when Slack is not configured. With both an app token and a signing secret, Socket Mode is used. */
export function readSlackSettings(env: Environment): SlackSettings | undefined {
  const read = (name: string): string | undefined => env[name]?.trim() || undefined;
  const botToken = read('SLACK_BOT_TOKEN');
  const transport = readTransport(read('SLACK_APP_TOKEN'), read('SLACK_SIGNING_SECRET'));
  if (botToken === undefined && transport === undefined) return undefined;

  if (!botToken?.startsWith('xoxb-')) {
    throw invalid('Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) from the OAuth & Permissions page.');
  }
  if (transport === undefined) {
    throw invalid(
      'SLACK_BOT_TOKEN is set, but no message can arrive. Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for POST /slack/events.',
    );
  }
  const apiUrl = read('SLACK_API_URL') ?? 'https://slack.com/api/';
  if (!/^https?:$/.test(URL.parse(apiUrl)?.protocol ?? '')) {
    throw invalid('SLACK_API_URL must be a URL such as https://slack.com/api/.');
  }
  return { botToken, apiUrl, proxy: readProxySettings(env), transport };
}

function readTransport(appToken?: string, signingSecret?: string): SlackSettings['transport'] | undefined {
  if (appToken !== undefined) {
    if (appToken.startsWith('xapp-')) return { kind: 'socket', appToken };
    throw invalid('SLACK_APP_TOKEN must be an app-level token (xapp-…) with the connections:write scope.');
  }
  if (signingSecret === undefined) return undefined;
  if (/^(?:xox[a-z]|xapp)[-.]/.test(signingSecret)) {
    throw invalid('SLACK_SIGNING_SECRET holds a token. Use the Signing Secret from the Basic Information page.');
  }
  return { kind: 'http', signingSecret };
}

function invalid(message: string): OpsError {
  return new OpsError(message, { code: 'slack_settings_invalid' });
}
