// The questions that `opsgate init` asks in a terminal.
import { existsSync } from 'node:fs';
import { intro, log, outro } from '@clack/prompts';
import { commandName } from '#libs/base';
import { movesModel, requireCompatible, type Choices, type Variables } from './answers.ts';
import type { Variable } from './flags.ts';
import { cloudflareInstructions, mitigationLines, MITIGATIONS, slackInstructions } from './instructions.ts';
import { Channels, People, Timezone, variableSchema } from './pasted.ts';
import { ask, choose, confirm, show } from './prompts.ts';
import { readSaved, save } from './save.ts';

const PROVIDERS = [
  {
    label: 'Cloudflare Workers AI',
    url: 'https://api.cloudflare.com/client/v4/accounts/{account}/ai/v1',
    model: '@cf/meta/llama-3.3-70b-instruct-fp8-fast',
    key: 'A token with Account > Workers AI > Read',
  },
  { label: 'OpenAI', url: 'https://api.openai.com/v1', key: 'API key' },
  { label: 'Gemini', url: 'https://generativelanguage.googleapis.com/v1beta/openai', key: 'API key' },
  { label: 'Ollama', url: 'http://localhost:11434/v1' },
  { label: 'Another OpenAI-compatible endpoint' },
];

/** Asks all the questions. Each step is saved as it ends, since Cloudflare shows a token only once. */
export async function askAll(): Promise<void> {
  const { config, policyFile } = readSaved();
  const timezone = existsSync(policyFile) ? config.timezone : Intl.DateTimeFormat().resolvedOptions().timeZone;
  intro('Set up opsgate');
  await offerStep('Slack', 'SLACK_BOT_TOKEN', askSlack);
  await offerStep('Cloudflare', 'CLOUDFLARE_READ_TOKEN', askReadToken);
  if (readSaved().variables.CLOUDFLARE_READ_TOKEN) {
    await offerMitigations();
    await offerStep('Cloudflare changes, each after approval', 'CLOUDFLARE_WRITE_TOKEN', askWriteToken);
  }
  await offerStep('a model, for questions that no recipe answers', 'LLM_MODEL', askModel);
  saveAndReport({}, await askChoices(timezone));
  log.info(`To take alerts from Alertmanager, Grafana or Cloudflare: ${commandName()} init --alerts-channel <id>`);
  outro(`Next: ${commandName()} doctor, then ${commandName()} up.`);
}

async function offerStep(subject: string, mark: Variable, askFor: () => Promise<Variables>): Promise<void> {
  const isSet = Boolean(readSaved().variables[mark]);
  if (await confirm(isSet ? `${mark} is saved. Go through that step again?` : `Set up ${subject}?`, !isSet))
    saveAndReport(await askFor(), {});
}

/** This comes before the write token, whose permissions depend on the answer. */
async function offerMitigations(): Promise<void> {
  const { actions } = readSaved().config;
  if (MITIGATIONS.every((name) => name in actions)) return;
  const question =
    'Allow mitigations, each after approval? They are blocks, rate limits, Under Attack and development mode, five zone settings, and purges by tag or prefix.';
  if (!(await confirm(question, false))) return;
  saveAndReport({}, { actions: MITIGATIONS });
  log.message(mitigationLines(readSaved().config));
}

function saveAndReport(variables: Variables, choices: Choices): void {
  for (const line of save(variables, choices)) log.success(line);
}

interface SecretOptions {
  /** Set when this is the step's last question. It holds the step's other answers, so that all are checked together. */
  completing?: Variables;
  isOptional?: boolean;
  /** The saved value is for another server, so it is not offered. */
  isStale?: boolean;
}

async function askSecret(
  name: Variable,
  message: string,
  { completing, isOptional, isStale }: SecretOptions = {},
): Promise<Variables> {
  const saved = readSaved().variables;
  const schema = variableSchema(name);
  const offers = [
    { value: schema.safeParse(process.env[name] ?? '').data, ifBlank: `takes ${name} from the environment` },
    { value: saved[name] || undefined, ifBlank: 'keeps the saved one' },
  ];
  const offer =
    (isStale ? undefined : offers.find(({ value }) => value)) ??
    (isOptional ? { value: '', ifBlank: 'for none' } : undefined);
  const verify = (value: string): void => completing && requireCompatible({ ...completing, [name]: value }, saved);
  const value = await ask({ message, schema, isSecret: true, ifBlank: offer?.ifBlank, verify });
  return { ...completing, [name]: value ?? offer?.value };
}

const askText = async (name: Variable, message: string, initial: string | undefined): Promise<string> =>
  (await ask({ message, schema: variableSchema(name), initial })) ?? '';

async function askSlack(): Promise<Variables> {
  show(slackInstructions());
  const completing = await askSecret('SLACK_BOT_TOKEN', 'Bot User OAuth Token, xoxb-…, from OAuth & Permissions');
  log.message('Under Basic Information, App-Level Tokens, generate a token with the scope connections:write.');
  const isOptional = Boolean(readSaved().variables.SLACK_SIGNING_SECRET);
  return askSecret('SLACK_APP_TOKEN', 'App-level token, xapp-…', { completing, isOptional });
}

function askReadToken(): Promise<Variables> {
  show(cloudflareInstructions(readSaved().config).read);
  return askSecret('CLOUDFLARE_READ_TOKEN', 'The read token', { completing: {} });
}

function askWriteToken(): Promise<Variables> {
  show(cloudflareInstructions(readSaved().config).write);
  return askSecret('CLOUDFLARE_WRITE_TOKEN', 'The write token', { completing: {}, isOptional: true });
}

async function askModel(): Promise<Variables> {
  const saved = readSaved().variables;
  const { url, model, key } = (await choose('Which provider?', PROVIDERS)) ?? {};
  const LLM_BASE_URL = url?.includes('{account}')
    ? url.replace(
        '{account}',
        await askText(
          'CLOUDFLARE_ACCOUNT_ID',
          "The account's id, or its dashboard's address",
          saved.CLOUDFLARE_ACCOUNT_ID,
        ),
      )
    : await askText('LLM_BASE_URL', "The API's address", url ?? saved.LLM_BASE_URL);
  const isStale = movesModel({ LLM_BASE_URL }, saved);
  const LLM_MODEL = await askText('LLM_MODEL', "The model's name", (isStale ? undefined : saved.LLM_MODEL) ?? model);
  return askSecret('LLM_API_KEY', key ?? 'API key', {
    completing: { LLM_BASE_URL, LLM_MODEL },
    isOptional: !key,
    isStale,
  });
}

async function askChoices(initialZone: string): Promise<Choices> {
  const { variables, config } = readSaved();
  const { channels, users, approvers } = config.slack;
  const keeping = (ids: string[]): string | undefined =>
    ids.length > 0 ? `adds none to ${ids.join(', ')}` : undefined;
  const slack = variables.SLACK_BOT_TOKEN && {
    channels: await ask({
      message: 'Channels where anyone may ask: links or ids',
      schema: Channels,
      ifBlank: keeping(channels) ?? 'for none',
    }),
    users: await ask({
      message: 'People who may ask anywhere, in direct messages too: member ids',
      schema: People,
      ifBlank: keeping(users) ?? 'for none',
    }),
    approvers: await ask({
      message: 'People who approve changes: member ids',
      schema: People,
      ifBlank: keeping(approvers) ?? 'for none',
    }),
  };
  const timezone = await ask({
    message: "The time zone for when an asker's own is unknown",
    schema: Timezone,
    initial: initialZone,
  });
  return { ...(slack && { slack }), timezone };
}
