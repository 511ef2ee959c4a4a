import type { VNode } from 'preact';
import { sessionToken } from './api.ts';
import { useOnEvent } from './hooks.ts';
import { useRoute } from './route.ts';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';

export function App(): VNode {
  const token = useOnEvent('storage', sessionToken);
  const { view, params } = useRoute();
  const code = view === 'sign-in' ? params.code : undefined;
  return token && !code ? <Shell key={token} /> : <SignIn code={code} />;
}
