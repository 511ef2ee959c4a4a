import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { plantStories } from '#demo';
import { lacksChromium, startBrowser } from '#test/console/browser';
import { startChanging } from '#test/changes';
import { ask, button, link, shows, signInAt } from '#test/console/actions';
import { js, startScriptedModel } from '#test/scripted-model';

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script><b id=planted>';
const UNCOVERED = 'which DNS records of example.com look abandoned?';

describe.skipIf(lacksChromium())('the console, in Chromium', { timeout: 180_000 }, () => {
  let ops, model, browser;
  beforeAll(async () => {
    model = await startScriptedModel();
    [ops, browser] = await Promise.all([startChanging({}, model.env), startBrowser()]);
  });
  beforeEach(() => ops.reset());
  afterAll(() => Promise.all([ops.stop(), model.close(), browser.close()]));

  const signIn = (key = ops.adminKey, options = {}) => signInAt(browser, ops.url, key, options);

  test('a zone file is downloaded, and imported with the button or by a drop', async () => {
    await using visit = await signIn();
    const { page, main, faults } = visit;
    const saved = page.waitForEvent('download');
    await button(await ask(page, 'export example.com as BIND'), 'example.com.zone').click();
    const zoneFile = await readFile(await (await saved).path(), 'utf8');

    const chooser = page.waitForEvent('filechooser');
    await button(page, 'Attach a BIND or CSV file').click();
    await (await chooser).setFiles({ name: 'same.zone', mimeType: 'text/plain', buffer: Buffer.from(zoneFile) });
    await shows(main, 'same.zone');
    await shows(await ask(page, 'import this'), 'There is nothing to change.');

    const dataTransfer = await page.evaluateHandle(`{
      const dropped = new DataTransfer();
      dropped.items.add(new File(['이름,유형,값\\ndropped,A,192.0.2.1'], 'new.csv'));
      dropped;
    }`);
    await main.dispatchEvent('drop', { dataTransfer });
    await shows(main, 'new.csv');
    await shows(await ask(page, 'import this into example.com'), 'dropped.example.com');
    await link(page, 'Approvals').click();
    await shows(main, '1 new, 0 already there');
    await button(page, 'Reject').click();
    await shows(main, 'Rejected');
    expect(faults).toEqual([]);
  });

  test('sign in by link, ask, approve, undo, and find it all in the audit view', async () => {
    const [address] = /http\S+/.exec((await ops.cli(['console'])).stdout);
    await using visit = await browser.open(address);
    const { page, faults, requested } = visit;
    const main = page.getByRole('main');

    await button(page, 'add an A record status.example.com 203.0.113.80').click();
    expect(page.url()).not.toContain('code=');
    await shows(main, 'content: 203.0.113.80');
    expect(await page.getByRole('timer').innerText()).toMatch(/^[45]:\d\d left$/);
    expect(ops.writes()).toEqual([]);
    const decision = page.waitForRequest(/\/approvals\//);
    await button(page, 'Approve').dblclick();
    expect((await decision).postDataJSON()).toEqual({ decision: 'approve', hash: expect.stringMatching(/^\w{64}$/) });
    await shows(main, 'Applied 1 change.');
    expect(ops.named('status')).toHaveLength(1);

    await link(page, 'Approvals').click();
    await page.locator('summary', { hasText: 'status.example.com' }).click();
    await button(page, 'Undo').click();
    await button(page, 'Approve').click();
    await shows(main, 'Applied 1 undo step.');
    expect(ops.named('status')).toEqual([]);

    await expect.poll(() => ops.events().filter(({ kind }) => kind === 'write')).toHaveLength(2);
    await link(page, 'Audit').click();
    await page.getByRole('button', { name: /^write 2/ }).click();
    await shows(main, '2 events');
    await page.reload();
    expect(await page.getByLabel('LogQL').inputValue()).toBe('{app="opsgate", kind="write"}');
    await page.locator('summary').last().click();
    await link(page, 'Timeline').click();
    await expect
      .poll(() => page.getByRole('list').innerText())
      .toMatch(/Asked.*status\.example\.com.*Planned.*Decision\s+key:admin.*approve.*Write.*Applied 1 change/s);

    expect(faults).toEqual([]);
    expect(requested.filter((url) => !url.startsWith(ops.url))).toEqual([]);
    await using again = await browser.open(address);
    await shows(again.page.getByRole('alert'), 'already used');
  });

  test('a form is said back, and its buttons drill down to a chart that the keyboard can read', async () => {
    await using visit = await signIn();
    const { page, faults } = visit;
    const last = page.getByRole('article').last();
    await shows(await ask(page, '5xx on example.com yesterday'), 'example.com · status 5xx · yesterday');
    await button(last, 'Over time').click();
    await last.getByRole('figure').first().waitFor();
    await button(last, 'Compare with the period before').click();
    await shows(last, 'yesterday · compared with');

    const chart = last.getByRole('figure').first();
    expect(await chart.locator('path').count()).toBe(2);
    await chart.getByRole('group').press('ArrowRight');
    await expect
      .poll(() => chart.locator('strong').allInnerTexts())
      .toEqual(Array(2).fill(expect.stringMatching(/^\d/)));
    expect(faults).toEqual([]);
  });

  test('a first look has its chart and its rollback command, and leads on to the errors and their CSV', async () => {
    plantStories(ops.cloudflare.account, Date.now());
    await using visit = await signIn();
    const { page, faults } = visit;
    const last = page.getByRole('article').last();
    await shows(await ask(page, "what's wrong with example.com?"), 'npx wrangler rollback');
    await shows(last.getByRole('figure').first(), 'Usual');
    await button(last, 'By country').click();
    await shows(last, 'path /api/checkout');
    await ask(page, 'csv please');
    await expect.poll(() => page.getByRole('article').count()).toBe(3);
    const [download] = await Promise.all([page.waitForEvent('download'), button(last, 'CSV').click()]);
    expect(await readFile(await download.path(), 'utf8')).toContain('"Country","Requests"');
    expect(faults).toEqual([]);
  });

  test('markup stays text in a record, a question, a card and the log, and a formula stays text in CSV', async () => {
    const { records } = ops.cloudflare.account.zone('example.org');
    for (const content of [MARKUP, '=1+1'])
      records.push({ ...records[0], id: content, type: 'TXT', name: 'planted.example.org', content });
    await using visit = await signIn();
    const { page, main, faults } = visit;
    const staysText = async () => {
      await shows(main, MARKUP);
      expect(await main.locator('img, script, #planted').count()).toBe(0);
    };

    await ask(page, 'TXT records for example.org');
    await staysText();
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'CSV').click()]);
    expect(await readFile(await download.path(), 'utf8')).toMatch(/^\uFEFF.*"'=1\+1"/s);

    await button(page, 'New conversation').click();
    model.script(['I cannot tell.']);
    await link(await ask(page, `what is ${MARKUP}`), 'Timeline').waitFor();
    await staysText();
    await link(page, 'Timeline').click();
    await shows(main, 'Asked');
    await staysText();

    const planned = await ops.plan(`await cloudflare.request({
      method: 'POST', path: '/zones/' + (await idOf('example.org')) + '/dns_records',
      body: { type: 'TXT', name: 'card.example.org', content: ${JSON.stringify(MARKUP)} } })`);
    await link(page, 'Approvals').click();
    await button(page, 'Reject').waitFor();
    await staysText();
    await button(page, 'Reject').click();
    await expect.poll(() => ops.current(planned)).toMatchObject({ status: 'rejected' });
    expect(faults).toEqual([]);
    await expect(page.evaluate(`document.body.innerHTML = '<i>'`)).rejects.toThrow('TrustedHTML');
  });

  test("a model's answer shows progress, then every row, its code and a rating, and counts as usage", async () => {
    const { promise: released, resolve: release } = Promise.withResolvers();
    const program = js(`return Array.from({ length: 30 }, (_, n) => ({ name: 'host-' + (n + 1) }));`);
    model.script([() => released.then(() => program)]);
    await using visit = await signIn();
    const { page, main } = visit;

    const exchange = await ask(page, UNCOVERED);
    await expect.poll(() => exchange.getByRole('status').innerText()).toMatch(/^(?!Working on it)\w.*…/);
    release();
    await button(exchange, 'Next rows').dblclick();
    await shows(exchange, 'host-30');
    await exchange.getByRole('searchbox').fill(' HOST-2 ');
    await shows(exchange, '11 rows');
    await exchange.getByText('Show code').click();
    await shows(exchange, 'Array.from');
    await shows(exchange, '(Asia/Seoul)');
    await button(exchange, 'Good answer').click();
    await expect.poll(() => ops.events().filter(({ kind }) => kind === 'feedback')).toHaveLength(1);

    await page.reload();
    await link(exchange, 'Timeline').click();
    await page.getByText('What the model saw').last().click();
    await shows(page.locator('pre'), UNCOVERED);
    await link(page, 'Usage').click();
    await shows(main, UNCOVERED);
    expect(await main.innerText()).toMatch(/Tokens today\s+[1-9][\d,]* \/ 300,000/);
  });

  test("help's suggestions wait in the question box, since one of them freezes changes", async () => {
    await using visit = await signIn();
    await button(await ask(visit.page, 'help'), 'freeze changes').click();
    await expect.poll(() => visit.page.getByRole('textbox').inputValue()).toBe('freeze changes');
    expect((await ops.http('GET', '/v1/approvals')).body.frozen).toBe(false);
  });

  test('a freeze stops an approval, and what failed can be planned again', async () => {
    await ops.plan(`await add('later')`);
    await using visit = await signIn();
    const { page, main } = visit;
    await link(page, 'Approvals').click();
    await button(page, 'Freeze changes').click();
    await shows(main, 'Changes are frozen');
    await button(page, 'Approve').click();
    await shows(page.getByRole('alert'), 'frozen');
    expect(ops.writes()).toEqual([]);

    await button(page, 'Unfreeze changes').click();
    await button(page, 'Freeze changes').waitFor();
    ops.intercept((request, next) => (request.token === 'write' ? { status: 403, body: { success: false } } : next()));
    await button(page, 'Approve').click();
    await shows(main, 'Nothing on this card was applied');
    ops.reset();
    await button(page, 'Plan the rest again').click();
    await button(page, 'Approve').click();
    await expect.poll(() => ops.named('later')).toHaveLength(1);
  });

  test('a key is offered only what its roles allow, and its session ends with it', async () => {
    await using visit = await signIn(await ops.createKey('asker'));
    const { page, main } = visit;
    const views = await page.getByRole('navigation').getByRole('link').allInnerTexts();
    expect(views).toEqual(['Ask', 'Inbox', 'Watches', 'Approvals']);
    await shows(await ask(page, 'create an R2 bucket named not-mine-to-approve'), 'Only an approver can decide');
    expect(await button(page, 'Approve').count()).toBe(0);
    await button(page, 'Reject').click();
    await shows(main, 'Rejected.');
    await page.goto(`${ops.url}/#/audit`);
    await shows(main, 'It needs the audit role');

    await ops.http('DELETE', '/v1/keys/asker');
    await shows(main, 'Sign in');
  });

  test('a mistaken query says why, and a metric query draws a chart that the keyboard can read', async () => {
    await ops.ask('list zones');
    await using visit = await signIn(await ops.createKey('auditor', { roles: ['audit'] }));
    const { page, main } = visit;
    const run = async (query) =>
      page
        .getByLabel('LogQL')
        .fill(query)
        .then(() => page.keyboard.press('Enter'));

    await run('{kind="call"} | pattern "<a>"');
    await shows(page.getByRole('alert'), 'pattern');
    await run('{kind="nothing"}');
    await shows(main, 'Nothing matches');
    await run('sum by (kind) (count_over_time({kind="question"} [1h]))');
    await page.getByRole('group', { name: '{kind="question"}' }).press('ArrowLeft');
    await expect.poll(() => page.locator('output').innerText()).toMatch(/\d\d:\d\d [1-9]/);
  });

  test('From and To keep what is typed, key by key, and no half-typed date is asked for', async () => {
    await using visit = await signIn();
    const { page, requested } = visit;
    await page.goto(`${ops.url}/#/audit?from=2026-03-01T00:00:00Z&to=2026-12-20T00:00:00Z`);
    await page.getByLabel('From', { exact: true }).click({ position: { x: 16, y: 14 } });
    await page.keyboard.type('1115', { delay: 50 });
    await page.keyboard.type('2');
    await page.getByLabel('To', { exact: true }).and(page.locator(':valid')).waitFor();
    await page.keyboard.type('025', { delay: 50 });

    await expect.poll(() => page.url()).toContain('from=2025-11-15T00%3A00');
    expect(await page.getByLabel('From', { exact: true }).inputValue()).toMatch(/^2025-11-15T09:00/);
    expect(requested.filter((url) => url.includes('from=0'))).toEqual([]);
    await page.goto(`${ops.url}/#/audit?from=0002-01-01T00:00:00Z`);
    await shows(page.getByRole('alert'), '1970 to 2200');
  });

  test('an address can name any length of period, and a wrong one is refused', async () => {
    await using visit = await signIn();
    const { page } = visit;
    for (const [view, last, minutes] of [
      ['audit', '2h', 120],
      ['usage', '90m', 90],
      ['audit', '2w', 20_160],
    ] as const) {
      const asked = page.waitForRequest(/from=/);
      await page.goto(`${ops.url}/#/${view}?last=${last}`);
      const { from, to } = Object.fromEntries(new URL((await asked).url()).searchParams);
      expect(Date.parse(to) - Date.parse(from)).toBe(minutes * 60_000);
      expect(await page.getByLabel('Period').locator(':checked').innerText()).toBe(`Last ${last}`);
    }
    await page.goto(`${ops.url}/#/audit?last=yesterday`);
    await shows(page.getByRole('alert'), 'such as 90m');
  });

  test('the browser stores no question, and a reload still shows it', async () => {
    await using visit = await signIn();
    const { page, main } = visit;
    await link(await ask(page, 'is ana@example.org blocked on example.com?'), 'Timeline').waitFor();
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toMatch(/ana@|blocked|admin@/);
    await page.reload();
    await shows(main, 'is ana@example.org blocked');
  });

  test('the last exchange stays where it is while earlier ones load', async () => {
    await using visit = await signIn();
    const { page, main } = visit;
    await shows(await ask(page, 'list zones'), '300 zones');
    const last = await ask(page, 'ssl mode example.com');
    await shows(last, 'recipe ssl.mode');
    const { y } = await last.boundingBox();
    await page.reload();
    await shows(main, '300 zones');
    await expect.poll(async () => (await last.boundingBox()).y).toBeCloseTo(y, -1);
  });

  test('on a phone, in Korean, no view is wider than the screen', async () => {
    await using visit = await signIn(ops.adminKey, { locale: 'ko-KR', viewport: { width: 360, height: 700 } });
    const { page, main } = visit;
    await button(page, 'example.com 트래픽 추이').click();
    const views = { 질문: '요청 수', 승인: '이력', '감사 로그': '이벤트', 사용량: '오늘 토큰' };
    for (const [name, text] of Object.entries(views)) {
      await link(page.getByRole('navigation'), name).click();
      await shows(main, text);
      expect(await main.evaluate(({ scrollWidth }) => scrollWidth), name).toBeLessThanOrEqual(360);
    }
  });

  test('a page of another origin gets nothing, even with the key', async () => {
    await using other = createServer((_, response) => response.setHeader('content-type', 'text/html').end('<body>'));
    await new Promise((listening) => other.listen(0, '127.0.0.1', listening));
    await using visit = await browser.open(`http://127.0.0.1:${other.address().port}`);
    const { page } = visit;

    const request = { method: 'POST', headers: { authorization: `Bearer ${ops.adminKey}` } };
    for (const path of ['/console/api/session', '/v1/sign-in-codes']) {
      const attempt = page.evaluate(([url, init]) => fetch(url, init), [ops.url + path, request]);
      await expect(attempt).rejects.toThrow('Failed to fetch');
    }
    const refusal = page.waitForEvent('console', (line) => line.text().includes('frame-ancestors'));
    await page.setContent(`<iframe src="${ops.url}"></iframe>`);
    await refusal;
    expect(await page.frameLocator('iframe').getByText('Sign in').count()).toBe(0);
  });
});
