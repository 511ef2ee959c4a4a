// Fits the one small model call (libs/understanding/form-call) to a request: the asker's sources, the conversation, the
// policy, and the tokens that stand for personal data.
import { changesOffered } from '#libs/changes';
import type { Policy } from '#libs/config';
import { isGranted, requestText, type Classified } from '#libs/messages';
import { extractJson } from '#libs/model';
import type { Tokenizer } from '#libs/privacy';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import {
  createFormCall,
  scopeInParams,
  type PreviousTurn,
  type Prompt,
  type Question,
  type Verdict,
} from '#libs/understanding';

const TOPICS = catalogs.flatMap(({ knowledge }) => Object.keys(knowledge.sheets));

const formCall = createFormCall(subjectsOf(catalogs));

export interface RequestCall {
  /** Whether a form might express the message. If not, the call can only sort it. */
  mayFit(): boolean;
  prompt(policy: Policy, tokenizer: Tokenizer): Prompt;
  /** `tokenizer` is the one that wrote the prompt. Returns undefined if the reply is unreadable. */
  read(reply: string, tokenizer: Tokenizer): Verdict | undefined;
}

export function formCallFor(unsure: Classified, earlier: PreviousTurn | undefined): RequestCall {
  const question = questionOf(unsure, earlier);
  return {
    mayFit: () => formCall.mayFit(question),
    prompt(policy, tokenizer) {
      const abilities = {
        sources: catalogs.map(({ title }) => title),
        changes: catalogs.flatMap((catalog) => changesOffered(catalog, policy).map(({ en }) => en)),
        topics: TOPICS,
      };
      return formCall.prompt(question, abilities, (text) => tokenizer.tokenize(text));
    },
    read(reply, tokenizer) {
      const verdict = formCall.judge(tokenizer.restoreValue(extractJson(reply) ?? null), question);
      if (!verdict) return undefined;
      const topics = TOPICS.filter((topic) => [...unsure.topics, ...verdict.topics].includes(topic));
      // What the rules know to be a read stays one, so this call never makes a change of it.
      return { ...verdict, intent: unsure.intent === 'read' ? 'read' : verdict.intent, topics };
    },
  };
}

function questionOf(unsure: Classified, earlier: PreviousTurn | undefined): Question {
  const { request, history, topics, nearestForms = [] } = unsure;
  const subjects = subjectsOf(catalogs.filter(({ name }) => isGranted(request.asker, name)));
  // In a shared thread, the last question may have been about a source that this asker is not granted.
  const lastForm = subjects.some(({ name }) => name === earlier?.form?.of) ? earlier?.form : undefined;
  return {
    text: requestText(request),
    clock: request,
    subjects,
    topics,
    nearestForms,
    lastForm,
    lastText: earlier && !lastForm ? history.at(-1)?.text : undefined,
    places: earlier?.places ?? Object.values(scopeInParams(catalogs, earlier)),
  };
}
