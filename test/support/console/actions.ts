// What a person does and sees in the console, as Playwright steps.
import { expect } from 'vitest';

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const link = (scope, name) => scope.getByRole('link', { name });
export const shows = (scope, text) => expect.poll(() => scope.innerText()).toContain(text);

/** Asks with the keyboard alone, and gives the exchange. */
export async function ask(page, question) {
  await page.getByRole('textbox', { name: 'Question' }).fill(question);
  await page.keyboard.press('Enter');
  return page.getByRole('article').filter({ has: page.getByRole('heading', { name: question, exact: true }) });
}

/** Signs in through the form, with the key pasted as a shell would quote it. */
export async function signInAt(browser, url, key, options = {}) {
  const visit = await browser.open(url, options);
  await visit.page.getByLabel(/^API/).fill(` "${key}" `);
  await visit.page.keyboard.press('Enter');
  await visit.page.getByRole('navigation').waitFor();
  return { ...visit, main: visit.page.getByRole('main') };
}
