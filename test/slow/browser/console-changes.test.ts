import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lacksChromium, startBrowser } from '#test/console/browser';
import { startChanging } from '#test/changes';
import { ask, button, link, shows, signInAt } from '#test/console/actions';

const SCREENS = {
  desktop: { viewport: { width: 1280, height: 1100 } },
  phone: { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
};

const cardOf = (page, label) => page.getByRole('region').filter({ hasText: `${label}.example.com` });
const lacks = (scope, text) => expect.poll(() => scope.innerText()).not.toContain(text);
const loseReplyTo = (page, url) => page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });

async function centreOf(control) {
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2] as const;
}

describe.skipIf(lacksChromium())('changes in the console, in Chromium', { timeout: 180_000 }, () => {
  let ops, browser, author, approver;
  beforeAll(async () => {
    [ops, browser] = await Promise.all([startChanging({}, {}, { separate: ['approval'] }), startBrowser()]);
    [author, approver] = [await ops.createKey('author'), await ops.createKey('approver', { roles: ['approve'] })];
  });
  afterEach(async () => {
    ops.reset();
    await ops.http('DELETE', '/v1/freeze');
    for (const plan of await pending()) await ops.decide(plan, 'reject');
  });
  afterAll(() => Promise.all([ops.stop(), browser.close()]));

  const signIn = (key = ops.adminKey, screen: object = SCREENS.desktop) => signInAt(browser, ops.url, key, screen);
  const pending = async () => (await ops.http('GET', '/v1/approvals')).body.pending;
  const plan = (label) => ops.plan(`await add('${label}')`, author);

  test.each(Object.entries(SCREENS))('on a %s, no button moves as the list changes', async (name, screen) => {
    const first = await plan(`first-${name}`);
    await plan(`second-${name}`);
    await using visit = await signIn(approver, screen);
    const { page, main } = visit;
    const approve = (label) => button(cardOf(page, `${label}-${name}`), 'Approve');
    await approve('first').click({ trial: true });
    const [aimedAt, second] = [await centreOf(approve('first')), await centreOf(approve('second'))];
    async function staysThrough(change, sign) {
      await change;
      await shows(main, sign);
      expect(await centreOf(approve('second')), sign).toEqual(second);
    }

    await staysThrough(ops.decide(first, 'reject', author), 'Rejected.');
    await (screen.hasTouch ? page.touchscreen.tap(...aimedAt) : page.mouse.click(...aimedAt));
    await staysThrough(plan(`third-${name}`), `third-${name}`);
    await staysThrough(ops.http('POST', '/v1/freeze'), 'Changes are frozen');
    await staysThrough(page.context().setOffline(true), 'may be out of date');
    expect([ops.writes(), await pending()]).toMatchObject([[], { length: 2 }]);
  });

  test('a button that has just moved takes no click, and one under the mouse is kept there', async () => {
    await plan('moving');
    await using visit = await signIn(approver);
    const { page, requested } = visit;
    const approve = button(page, 'Approve');
    const growAbove = `document.querySelector('.step').append(document.createElement('pre'))`;

    await approve.click({ trial: true });
    const aimedAt = await centreOf(approve);
    await page.mouse.move(...aimedAt);
    await page.evaluate(growAbove);
    expect((await centreOf(approve))[1]).toBeCloseTo(aimedAt[1], -0.5);

    await page.mouse.move(0, 0);
    await page.evaluate(`(async () => {
      await ${growAbove};
      document.querySelector('.card .primary').dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 1 }));
    })()`);
    await approve.click({ trial: true });
    expect(requested.filter((url) => url.includes('/approvals/'))).toEqual([]);
  });

  test('a card on Ask follows an undo from elsewhere, and the two timelines lead to each other', async () => {
    await using visit = await signIn();
    const { page, main } = visit;
    const exchange = await ask(page, 'add an A record followed.example.com 192.0.2.9');
    await button(exchange, 'Approve').waitFor();
    const [planned] = await pending();
    await ops.approve(planned, approver);
    await button(exchange, 'Undo').waitFor();
    await ops.approve(await ops.undo(planned, approver), approver);
    await shows(exchange, 'since been undone');
    expect(await button(exchange, 'Undo').count()).toBe(0);

    await link(exchange, 'Timeline').click();
    await link(page, 'The undo').click();
    await shows(main, 'removal, to undo dns:createRecord');
    await link(page, 'The change that this undoes').click();
    await shows(main, planned.id);
  });

  test('an undo that is refused says what stays, and why', async () => {
    await ops.approve(await plan('edited'));
    ops.named('edited')[0].content = '192.0.2.99';
    await using visit = await signIn(approver);
    await visit.page.locator('summary').first().click();
    await button(visit.page, 'Undo').click();
    await expect.poll(() => visit.page.getByRole('alert').innerText()).toMatch(/Stays: .*edited\.example\.com\. \w/);
  });

  test('a decision that the approval service has not taken up stands in place of the buttons, for everyone', async () => {
    await plan('paused');
    await using visit = await signIn(approver);
    await using other = await signIn(author);
    await link(other.page, 'Approvals').click();
    const approval = ops.pidOf('approval');
    process.kill(approval, 'SIGSTOP');
    onTestFinished(() => void process.kill(approval, 'SIGCONT'));

    await button(visit.page, 'Approve').click();
    for (const { page } of [visit, other]) {
      await shows(cardOf(page, 'paused'), 'The approval by key:approver is recorded. The approval service has not');
      expect(await cardOf(page, 'paused').getByRole('button').count()).toBe(0);
    }
    process.kill(approval, 'SIGCONT');
    for (const { main } of [visit, other]) await shows(main, 'Applied 1 change.');
  });

  test.each(['Ask', 'Approvals'])('on %s, word of a freeze goes when the freeze does', async (view) => {
    await using visit = await signIn();
    const { page, main } = visit;
    await button(await ask(page, `add an A record thawed-${view}.example.com 192.0.2.9`), 'Approve').click();
    await button(page, 'Undo').waitFor();
    await button(await ask(page, `add an A record frozen-${view}.example.com 192.0.2.9`), 'Approve').waitFor();
    await link(page, view).click();
    if (view === 'Approvals') await page.locator('summary').first().click();

    await ops.http('POST', '/v1/freeze');
    for (const name of ['Approve', 'Undo']) await button(page, name).click();
    await expect.poll(() => page.getByRole('alert').filter({ hasText: 'frozen' }).count()).toBe(2);
    await ops.http('DELETE', '/v1/freeze');
    await lacks(main, 'frozen.');
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('sending again after a lost reply raises one card, and so does a second undo', async () => {
    await using visit = await signIn();
    const { page, main } = visit;

    await loseReplyTo(page, /questions$/);
    await ask(page, 'add an A record resent.example.com 192.0.2.9');
    await shows(main, 'did not answer');
    await button(page, 'Send').click();
    await button(page, 'Approve').waitFor();
    expect(await pending()).toHaveLength(1);

    await button(page, 'Approve').click();
    await loseReplyTo(page, /undo$/);
    for (let presses = 0; presses < 3; presses++) await button(page, 'Undo').click();
    await button(page, 'Approve').click({ trial: true });
    expect(await pending()).toHaveLength(1);
  });

  test('a lost reply never answers a later question or a later undo', async () => {
    await using visit = await signIn();
    const { page, main } = visit;
    await loseReplyTo(page, /questions$/);
    await ask(page, 'A records for example.org');
    await shows(main, 'did not answer');
    const exchange = await ask(page, 'add an A record since.example.org 192.0.2.9');
    await button(exchange, 'Approve').click();
    await button(exchange, 'Undo').waitFor();
    await shows(await ask(page, 'A records for example.org'), 'since.example.org');

    await loseReplyTo(page, /undo$/);
    await button(exchange, 'Undo').click();
    await expect.poll(pending).toHaveLength(1);
    await ops.decide((await pending())[0], 'reject');
    await button(exchange, 'Undo').click();
    await expect.poll(pending).toHaveLength(1);
  });

  test('a card whose requester has been revoked says so, and can only be rejected', async () => {
    await ops.plan(`await add('orphan')`, await ops.createKey('leaver'));
    await using visit = await signIn(approver);
    await button(visit.page, 'Approve').waitFor();
    await ops.http('DELETE', '/v1/keys/leaver');
    await shows(visit.main, 'lost their access');
    expect(await cardOf(visit.page, 'orphan').getByRole('button').allInnerTexts()).toEqual(['Reject']);
  });

  test('an author sees the plan that someone else went on with, and no later key of that name does', async () => {
    const key = await ops.createKey('passing');
    await using visit = await signIn(key);
    const exchange = await ask(visit.page, 'add an A record continued.example.com 192.0.2.9');
    await button(exchange, 'Reject').waitFor();
    const [planned] = await pending();
    ops.intercept((request, next) => (request.token === 'write' ? { status: 403, body: { success: false } } : next()));
    await ops.approve(planned, approver);
    ops.reset();
    const again = (await ops.http('POST', `/v1/requests/${planned.id}/resume`, undefined, approver)).body;
    await ops.approve(again, approver);

    await shows(exchange, again.approval.id);
    await lacks(exchange, 'Nothing on this card was applied');
    expect(await ops.current(again.approval, key)).toMatchObject({ id: again.id, status: 'applied' });
    await link(visit.page, 'Approvals').click();
    await expect.poll(() => visit.page.locator('summary').count()).toBe(2);

    await ops.http('DELETE', '/v1/keys/passing');
    for (const stranger of [author, await ops.createKey('passing')])
      expect(await ops.current(again, stranger)).toEqual({ error: expect.stringContaining('no such request') });
  });
});
