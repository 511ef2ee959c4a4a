import { render } from 'preact';
import { App } from './app.tsx';
import { keepControlsSteady } from './steady.ts';
import { language } from './wording.ts';
import './styles/index.css';

document.documentElement.lang = language;
keepControlsSteady();
render(<App />, document.body);
