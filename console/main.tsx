import { render } from 'preact';
import { App } from './app.tsx';
import { language } from './wording.ts';
import './styles/index.css';

document.documentElement.lang = language;
render(<App />, document.body);
