import { startFakeModel, type ModelRequest, type ScriptedReply } from './fake-model.ts';

type Line = string | ScriptedReply | ((request: ModelRequest) => string | ScriptedReply | Promise<string>);

export const js = (code: string) => `\`\`\`js\n${code}\n\`\`\``;

/** A model endpoint for a whole system. Each test says what the classifier and the program writer reply next. */
export async function startScriptedModel() {
  let sorting: Line = '{"intent": "read"}';
  let lines: Line[] = [];
  const model = await startFakeModel((request) => {
    const line = request.model === 'sorter' ? sorting : lines.shift();
    return typeof line === 'function' ? line(request) : (line ?? { status: 400, text: 'The script has ended' });
  });
  return {
    ...model,
    env: {
      LLM_BASE_URL: model.url,
      LLM_API_KEY: 'the-key-of-the-model',
      LLM_MODEL: 'writer',
      LLM_CLASSIFIER_MODEL: 'sorter',
    },
    /** Starts a new script and forgets the requests so far. */
    script(replies: Line[], intent: Line = '{"intent": "read"}') {
      [lines, sorting] = [[...replies], intent];
      model.requests.length = 0;
    },
    written: () => model.requests.filter((request) => request.model === 'writer'),
  };
}
