import { useEffect, useRef, useState } from 'preact/hooks';
import { call, pause, randomName, type ApiError } from '../api.ts';
import type { ReplyView } from '../views.ts';

const KEPT = 'opsgate:1:conversation';
const MAX_TURNS = 50;
const RETRY_MS = 3_000;

export interface Turn {
  id: string;
  rating?: 'up' | 'down' | undefined;
  /** As typed in this visit. They may be personal, so they are never stored. */
  words?: string | undefined;
}

interface Conversation {
  /** The id of a key. */
  owner: string;
  name: string;
  turns: Turn[];
}

export const forgetConversation = (): void => sessionStorage.removeItem(KEPT);

/** The tab keeps the ids, so a reload loses nothing. Questions and answers are read from the server. */
function recall(owner: string): Conversation {
  const kept = JSON.parse(sessionStorage.getItem(KEPT) ?? 'null') as Conversation | null;
  if (kept?.owner === owner) return kept;
  forgetConversation();
  return { owner, name: randomName(), turns: [] };
}

interface Talk extends Conversation {
  /** Adds a turn, or replaces the one with its id. */
  put: (turn: Turn) => void;
  restart: () => void;
}

export function useConversation(owner: string): Talk {
  const [conversation, setConversation] = useState(() => recall(owner));
  return {
    ...conversation,
    put(turn) {
      // From what is stored, since the reply may have come after a visit to another view.
      const before = recall(owner).turns;
      const turns = [...new Map([...before, turn].map((one) => [one.id, one])).values()].slice(-MAX_TURNS);
      const stored = turns.map(({ id, rating }) => ({ id, rating }));
      sessionStorage.setItem(KEPT, JSON.stringify({ ...conversation, turns: stored }));
      setConversation({ ...conversation, turns });
    },
    restart() {
      forgetConversation();
      setConversation(recall(owner));
    },
  };
}

/** Follows a request while it is at work, through any outage, and reads it again whenever its `stamp` changes. */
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
          // An answer stays true of its time. A card that is no longer kept cannot be acted on.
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
