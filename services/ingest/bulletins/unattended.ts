// An unattended request is one that nobody waits for: a run of a watch, or a look at an alert. It only reads, runs no
// command and belongs to no conversation. Its reply is not posted, but handed to the part that asked.
import type { Language } from '#libs/base';
import {
  REQUEST_LIFETIME_MS,
  whoAsked,
  type Allowance,
  type Asker,
  type Classified,
  type Place,
  type Reply,
  type Request,
  type Sign,
} from '#libs/messages';
import type { Service } from '#libs/runtime';
import { markWorking } from '../replies/progress.ts';
import { inWords } from '../requests/input.ts';
import type { Results } from '../results/results.ts';

type Kind = 'watch' | 'alert';

const QUEUES = { trial: 'watched', prompt: 'watched', unhurried: 'unhurried' } as const;

export type UnattendedRead =
  /** A form or a recipe, with the words that the audit log shows for it. A form has words of its own. */
  | (Pick<Classified, 'form' | 'recipe' | 'answeredByForm' | 'fresh' | 'alert'> & { words?: string })
  | { code: string }
  /** A question for a model. `context` is untrusted data. */
  | ({ text: string } & Partial<Pick<Classified, 'context' | 'topics' | 'startsFrom'>>);

export interface UnattendedRequest {
  /** The same for every attempt at one run, so that it is answered once. */
  id: string;
  kind: Kind;
  /** The id of the watch, or of the group of alerts. */
  of: string;
  /** What `Rights` gave for this place. */
  asker: Asker;
  place: Place;
  /** The instant that periods such as "the last hour" count from. */
  asOf: string;
  language: Language;
  timezone: string;
  read: UnattendedRead;
  /** How long from now a reply may take, before the request counts as failed. */
  withinMs?: number;
  /** Set on a watch's read, which then goes to the queues of watches. Those take no `text`. */
  allowance?: Allowance;
}

/** Gets the final reply, at least once. If it throws, it is called again later. */
export type ReplyHandler = (reply: Reply, from: { of: string; place: Place }) => Promise<void>;

export interface Unattended {
  /** Resolves once the request is durably on the bus. Safe to repeat. Throws if its form is not valid. */
  ask(request: UnattendedRequest): Promise<void>;
  onReply(kind: Kind, handler: ReplyHandler): void;
  /** Gives the final reply of an unattended request to its handler. */
  handOver: (reply: Reply) => Promise<void>;
}

interface UnattendedOptions extends Pick<Service, 'trail' | 'enqueue' | 'now'> {
  results: Pick<Results, 'has' | 'store'>;
  sign: Sign;
}

export function createUnattended({ trail: openTrail, enqueue, now, results, sign }: UnattendedOptions): Unattended {
  const handlers = new Map<Kind, ReplyHandler>();

  function send(request: Request, read: UnattendedRead, allowance: Allowance | undefined): Promise<void> {
    if ('code' in read && !allowance) return enqueue('received', { request, history: [] });
    const unclassified = { history: [], topics: [], nearest: [], usage: { modelCalls: 0, tokens: 0 } };
    if ('text' in read) {
      const { text: _text, ...given } = read;
      return enqueue('programs', { request, ...unclassified, ...given, intent: 'read' });
    }
    const { words: _words, ...ruling } = 'code' in read ? { words: undefined } : read;
    const queue = allowance ? QUEUES[allowance.pace] : 'recipes';
    return enqueue(queue, { request, ...ruling, ...unclassified, allowance, intent: 'read' });
  }

  return {
    async ask({ id, kind, of, place, read, withinMs = REQUEST_LIFETIME_MS, allowance, ...asking }) {
      const { asker, asOf, language, timezone } = asking;
      if (await results.has(id)) return;
      const request = sign('request', {
        id,
        asOf,
        asker,
        language,
        timezone,
        origin: { surface: kind, of, place },
        // Tokens are made for each conversation. With this one, a value has the same token in every run.
        conversation: `${kind}:${of}`,
        input: inputOf(read, language),
        readOnly: true as const,
      });
      const trail = openTrail(request);
      const context = 'text' in read ? read.context : undefined;
      trail.add('question', { ...request.input, context, timezone }, 'asked');
      await Promise.all([send(request, read, allowance), trail.flush()]);
      // A late run is anchored in the past, and its deadline must not be.
      await markWorking(results, request, now() + withinMs);
    },

    onReply: (kind, handler) => void handlers.set(kind, handler),

    async handOver(reply) {
      const principal = whoAsked(reply.request);
      if ('of' in principal) await handlers.get(principal.kind)?.(reply, principal);
    },
  };
}

function inputOf(read: UnattendedRead, language: Language): Request['input'] {
  if ('code' in read) return { code: read.code };
  if ('text' in read) return { text: read.text };
  const { form, recipe, words } = read;
  return form && !recipe ? inWords({ form }, language) : { text: words ?? recipe?.name ?? '' };
}
