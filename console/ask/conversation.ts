import { useEffect, useRef, useState } from 'preact/hooks';
import { call, pause, randomName, type ApiError } from '../client/api.ts';
import type { ReplyView } from '../client/views.ts';

const STORAGE_KEY = 'opsgate:1:conversation';
const MAX_TURNS = 50;
const RETRY_MS = 3_000;

export interface Turn {
  id: string;
  rating?: 'up' | 'down' | undefined;
  /** The question as typed. It may be personal, so the browser never stores it, and a reload drops it. */
  words?: string | undefined;
}

interface Conversation {
  /** The id of the API key that this conversation belongs to. */
  owner: string;
  name: string;
  turns: Turn[];
}

export const forgetConversation = (): void => sessionStorage.removeItem(STORAGE_KEY);

/**
 * Loads the conversation from the tab's storage, so that it survives a reload. Only ids and ratings are stored there.
 * Questions and answers are read from the server.
 */
function loadConversation(owner: string): Conversation {
  const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null') as Conversation | null;
  if (kept?.owner === owner) return kept;
  forgetConversation();
  return { owner, name: randomName(), turns: [] };
}

interface ConversationState extends Conversation {
  /** Adds a turn (a question and its reply), or replaces the turn that has the same id. */
  put: (turn: Turn) => void;
  restart: () => void;
}

export function useConversation(owner: string): ConversationState {
  const [conversation, setConversation] = useState(() => loadConversation(owner));
  return {
    ...conversation,
    put(turn) {
      // Start from the stored turns, because the reader may have been in another view when the reply came.
      const before = loadConversation(owner).turns;
      const turns = [...new Map([...before, turn].map((one) => [one.id, one])).values()].slice(-MAX_TURNS);
      const stored = turns.map(({ id, rating }) => ({ id, rating }));
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...conversation, turns: stored }));
      setConversation({ ...conversation, turns });
    },
    restart() {
      forgetConversation();
      setConversation(loadConversation(owner));
    },
  };
}

/**
 * Polls for a request's reply until the request is done, and keeps trying through an outage. Reads the reply again
 * whenever `stamp`, the server's hash of the reply, changes.
 */
export function useReply(id: string, stamp: string | undefined): { reply?: ReplyView; error?: ApiError } {
  const [state, setState] = useState<{ reply?: ReplyView; error?: ApiError }>({});
  const latest = useRef<ReplyView>();
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    void (async () => {
      for (let after = -1; !signal.aborted;) {
        try {
          const reply = await call<ReplyView | undefined>('GET', `/replies/${id}?after=${after}`, { signal });
          latest.current = reply ?? latest.current;
          setState({ reply: latest.current });
          if (latest.current?.stage !== 'working') return;
          after = latest.current.sequence;
        } catch (error) {
          if (signal.aborted) return;
          const isGone = (error as ApiError).status === 404;
          // An answer that has expired on the server stays on screen, because it was true when it was given. An expired
          // card is removed, because its buttons would fail.
          if (isGone && latest.current?.change) latest.current = undefined;
          setState({ reply: latest.current, error: error as ApiError });
          if (isGone) return;
          await pause(RETRY_MS);
        }
      }
    })();
    return () => leaving.abort();
  }, [id, stamp]);
  return state;
}
