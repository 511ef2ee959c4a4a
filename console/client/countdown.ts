import { useEffect, useState } from 'preact/hooks';
import { serverNow } from './api.ts';

export function useSecondsUntil(deadline: string): number {
  const [now, setNow] = useState(serverNow);
  useEffect(() => {
    const timer = setInterval(() => setNow(serverNow()), 1_000);
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, Math.floor((Date.parse(deadline) - now) / 1_000));
}
