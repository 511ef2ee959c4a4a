import { useEffect, useState } from 'preact/hooks';
import { call, pause, randomName, type ApiError } from '../api.ts';
import type { ReplyView } from '../views.ts';

const KEPT = 'opsgate:1:conversation';
const MAX_TURNS = 50;
const IDLE_MS = 1_000;
const RETRY_MS = 3_000;

export interface Turn {
  id: string;
  words: string;
  rating?: 'up' | 'down';
}

interface Conversation {
  owner: string;
  name: string;
  turns: Turn[];
}

export const forgetConversation = (): void => sessionStorage.removeItem(KEPT);

/** The tab keeps the questions, so a reload loses nothing. Answers are always read from the server. */
function recall(owner: string): Conversation {
  const kept = JSON.parse(sessionStorage.getItem(KEPT) ?? 'null') as Conversation | null;
  return kept?.owner === owner ? kept : { owner, name: randomName(), turns: [] };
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
      const before = recall(owner).turns;
      const turns = [...new Map([...before, turn].map((one) => [one.id, one])).values()].slice(-MAX_TURNS);
      const next = { ...conversation, turns };
      sessionStorage.setItem(KEPT, JSON.stringify(next));
      setConversation(next);
    },
    restart() {
      forgetConversation();
      setConversation(recall(owner));
    },
  };
}

/** Follows a request for as long as its reply can change, through any outage. */
export function useReply(id: string): { reply?: ReplyView; error?: ApiError } {
  const [state, setState] = useState<{ reply?: ReplyView; error?: ApiError }>({});
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    void (async () => {
      for (let reply: ReplyView | undefined; !signal.aborted;) {
        try {
          const path = `/replies/${id}?after=${reply?.sequence ?? -1}`;
          reply = (await call<ReplyView | undefined>('GET', path, { signal })) ?? reply;
          setState({ reply });
          if (reply?.stage === 'deciding') await pause(IDLE_MS);
          else if (reply?.stage !== 'working') return;
        } catch (error) {
          setState({ reply, error: error as ApiError });
          if ((error as ApiError).status === 404) return;
          await pause(RETRY_MS);
        }
      }
    })();
    return () => leaving.abort();
  }, [id]);
  return state;
}
