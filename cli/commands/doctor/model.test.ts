import { expect, onTestFinished, test } from 'vitest';
import { reasoningModel, startFakeModel } from '#test/fake-model';
import { silentLog } from '#test/servers';
import { modelParts } from './model.ts';
import { probePart } from './part.ts';

test('a reasoning model that spends the whole greeting on thinking passes', async () => {
  const model = await startFakeModel(reasoningModel(64, 'OK'));
  onTestFinished(() => model.close());
  const [part] = modelParts({ LLM_BASE_URL: model.url, LLM_MODEL: 'thinker' }, silentLog);
  expect((await probePart(part, 20)).findings).toMatchObject([{ status: 'ok' }]);
});
