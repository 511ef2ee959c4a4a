// The web console is a Preact page with four views (ask, approvals, audit and usage), each in its own folder. The
// server writes the text and formats the data, in services/ingest/console, so this code only lays them out.
import { render, type VNode } from 'preact';
import { language } from './browser/locale.ts';
import { useOnEvent, useRoute } from './browser/route.ts';
import { keepControlsSteady } from './browser/steady-controls.ts';
import { sessionToken } from './client/api.ts';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';
import './styles/index.css';

function App(): VNode {
  const token = useOnEvent('storage', sessionToken);
  const { view, params } = useRoute();
  const code = view === 'sign-in' ? params.code : undefined;
  return token && !code ? <Shell key={token} /> : <SignIn code={code} />;
}

document.documentElement.lang = language;
keepControlsSteady();
render(<App />, document.body);
