import type { Logger } from '#libs/base';
import type { Environment } from '#libs/config';
import { createEndpoint, readModelSettings, type EndpointSettings } from '#libs/model';
import { ok, warning, type Findings } from '#libs/sources/kit';
import { faultsIn, type Part } from './part.ts';

const NAME = 'Model';
/**
 * Each model is asked for one word. Listing the models would not prove that the key has credit or that a model chats.
 */
const GREETING = {
  system: 'This is a connection test.',
  messages: [{ role: 'user' as const, content: 'Reply with OK.' }],
  promptEstimate: 20,
  maxTokens: 16,
  seed: 'doctor',
};

export function modelParts(env: Environment, log: Logger): Part[] {
  const part = (name: string, settings: EndpointSettings): Part => ({
    name,
    probe: (signal) => greet(settings, signal, log),
  });
  try {
    const settings = readModelSettings(env);
    if (settings)
      return [part(NAME, settings.primary), ...(settings.fallback ? [part('Fallback model', settings.fallback)] : [])];
    return [
      {
        name: NAME,
        probe: () => [warning('No model is set, so only recipes answer.', 'Run "opsgate init" to add one.')],
      },
    ];
  } catch (error) {
    return [{ name: NAME, probe: () => faultsIn(error) }];
  }
}

async function* greet(settings: EndpointSettings, signal: AbortSignal, log: Logger): Findings {
  const send = createEndpoint(settings, log);
  for (const model of new Set(Object.values(settings.models))) {
    yield* await send({ ...GREETING, model, signal }).then(
      () => [ok(`${model} answers at ${new URL(settings.baseUrl).host}.`)],
      faultsIn,
    );
  }
}
