import assert from 'node:assert/strict';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;

test('the account tells what changed, after the timers and requests that the action began', async (t) => {
  site.route('/slow', (_, response) => setTimeout(() => response.end('Answer'), 100));
  const cli = await browser.open(
    t,
    `<button id=idle>Idle</button><div id=out></div>
    <button id=later onclick="setTimeout(async () => (out.innerHTML = '<button onclick=this.remove()>' + await (await fetch('/slow')).text()), 100)">Later</button>
    <button id=flood onclick="for (let n = 0; n < 500; n++) out.insertAdjacentHTML('beforeend', '<p><a href=#>林檎 ' + n + '</a>')">Flood</button>
    <script>var natives = [setTimeout, open]</script>`,
  );
  assert.equal(await cli.ok('click', '#idle'), 'clicked button "Idle"\nno change in the snapshot');
  const [, ref] = /\n\+ +button "Answer" \[ref=(e\d+)\]/.exec(await cli.ok('click', '#later'));
  assert.match(await cli.ok('click', ref), /\n- +button "Answer"/);
  const flood = await cli.ok('click', '#flood');
  assert.match(flood, /more lines/);
  assert.ok(Buffer.byteLength(flood) <= 2048, flood);
  assert.equal(await cli.ok('click', '#flood', '--quiet'), 'clicked button "Flood"');
  assert.equal(await cli.eval('natives[0] === setTimeout && natives[1] === open'), true);
});

test('an answer that waits for a frame or a task is not missed, though the page changed at once or not at all', async (t) => {
  const cli = await browser.open(
    t,
    `<p id=first></p><p id=out></p><div id=box style="height: 9px"></div><input id=field><script>
      const frame = requestAnimationFrame.bind(window);
      const say = () => (out.textContent = 'Done ' + first.textContent);
      const ways = {
        frame: () => frame(say),
        size: () => (box.style.width = 10 * first.textContent + 'px'),
        task: () => postMessage(0),
      };
      onmessage = say;
      new ResizeObserver(say).observe(box);
      for (const [id, way] of Object.entries(ways)) {
        const onclick = () => (first.textContent++, way());
        document.body.append(Object.assign(document.createElement('button'), { id, onclick, textContent: id }));
      }
      field.onblur = () => field.value && frame(() => (field.value = ''));
    </script>`,
  );
  for (const [index, way] of ['frame', 'size', 'task', 'frame', 'size', 'task'].entries())
    assert.match(await cli.ok('click', `#${way}`), new RegExp(`\\+ .*Done ${index + 1}`), way);
  for (const text of ['tea', 'milk', 'jam']) await cli.fails('value_mismatch', 'fill', '#field', text);

  await cli.eval(`window.open = false; Array.prototype.toJSON = () => 'list'; 0`);
  const written = `<button onclick="setTimeout(() => this.after('Written'), 150)">Write</button>`;
  await cli.eval(`document.open(); document.write(${JSON.stringify(written)}); document.close()`);
  assert.match(await cli.ok('click', 'button'), /^clicked button "Write"\n\+ +Written$/);
});

test('alerts, exceptions, failed requests, blocked submits and HTTP errors are told', async (t) => {
  const cli = await browser.open(
    t,
    `<button id=noisy onclick="alert('Hello'); fetch('/nowhere?key=hush'); null.x">Noisy</button>
    <form action=/missing><label>Mail <input id=mail type=email required></label><button id=send>Send</button></form>`,
  );
  const noisy = await cli.ok('click', '#noisy');
  for (const told of [/alert "Hello"/, /request failed: GET \/nowhere \(HTTP 404\)/, /threw "TypeError/])
    assert.match(noisy, told);
  assert.match(await cli.ok('click', '#send'), /not submitted: textbox "Mail" \[ref=e\d+\]: "Please fill/);
  await cli.ok('fill', '#mail', 'a@b.example');
  assert.match(await cli.ok('press', 'Enter'), /now at Not found · .*\/missing.* \(HTTP 404\)/);
});

test('what never ends is told as unsettled, and its end in a later reply', async (t) => {
  const polls = [];
  site.route('/poll', (_, response) => polls.push(response));
  const cli = await browser.open(
    t,
    `<button id=poll onclick="fetch('/poll')">Poll</button><button id=idle>Idle</button><p id=spin></p>
    <script>(function turn() { spin.style.width = Math.random() * 99 + 'px'; requestAnimationFrame(turn); })()</script>`,
  );
  assert.equal((await cli.data('click', '#poll')).unsettled, 'GET /poll still running');
  assert.equal((await cli.data('click', '#idle')).unsettled, undefined);
  polls[0].writeHead(503).end();
  await eventually(async () => /GET \/poll \(HTTP 503\)/.test(await cli.ok('get', 'title', '--json')));
  await cli.eval(`void fetch('/poll?leave').then(() => (location = '/elsewhere'))`);
  (await eventually(() => polls[1])).end();
  await eventually(async () => /the page went to .*elsewhere/.test(await cli.ok('tab', 'list', '--json')));
});

test('a dialog is reported until it is answered', async (t) => {
  const next = site.page('<title>Next</title>');
  const cli = await browser.open(
    t,
    `<p id=out></p><a id=leave href="${next}">Leave</a>
    <button id=ask onclick="out.textContent = confirm('Sure?') && prompt('Name?', 'Ada')">Ask</button>`,
  );
  assert.match(await cli.ok('click', '#ask'), /^clicked button "Ask"\nconfirm "Sure\?" is open/);
  await cli.fails('dialog_open', 'click', '#ask');
  assert.deepEqual(await cli.data('dialog', 'status'), { hasDialog: true, type: 'confirm', message: 'Sure?' });
  assert.equal((await cli.data('dialog', 'accept')).dialog.defaultPrompt, 'Ada');
  assert.match(await cli.ok('dialog', 'accept', 'Grace'), /\n\+ .*Grace/);
  await cli.fails('not_found', 'dialog', 'dismiss');

  let cue;
  site.route('/cue', (_, response) => (cue = response));
  await cli.eval(`void fetch('/cue').then(() => setTimeout(() => (out.textContent = confirm('Timer?'))))`);
  (await eventually(() => cue)).end();
  await eventually(async () => /confirm dialog: \\"Timer\?/.test(await cli.ok('tab', 'list', '--json')));
  await cli.fails('dialog_open', 'snapshot');
  await cli.ok('dialog', 'dismiss');
  assert.equal(await cli.eval('out.textContent'), 'false');

  await cli.eval('onbeforeunload = (event) => event.preventDefault(); 0');
  assert.equal((await cli.data('click', '#leave')).dialog.type, 'beforeunload');
  assert.equal((await cli.data('dialog', 'dismiss')).navigation, undefined);
  await cli.ok('click', '#leave');
  assert.equal((await cli.data('dialog', 'accept')).navigation.title, 'Next');
  await eventually(async () => (await browser.user.tabs()).find((tab) => tab.active).url === 'about:blank');
});

test('new tabs join the session while the user types elsewhere and loses no key', async (t) => {
  const { user, display } = browser;
  const child = site.page('<title>Child</title>');
  const cli = await browser.open(
    t,
    `<a id=blank href="${child}" target=_blank onclick="event.stopPropagation()">Blank</a>
    <a id=plain href="${child}">Plain</a><button id=script onclick="window.open('${child}', '_blank', 'noopener')">Script</button>`,
  );
  const own = site.page('<textarea id=text autofocus></textarea>');
  const ownId = await user.openTab(own);
  t.after(() => user.inWorker(`chrome.tabs.remove(${ownId})`));
  await eventually(async () => {
    await display.xdotool('mousemove', 50, 700, 'click', 1);
    await user.inPage(own, 'text.focus()');
    await display.xdotool('type', 'x');
    return user.inPage(own, 'text.value');
  }, 'the keyboard to reach the page');
  let [typed, isWorking] = ['', true];
  const typing = (async () => {
    for (; isWorking; typed += 'abcdefghij') await display.xdotool('type', '--delay', 10, 'abcdefghij');
  })();
  try {
    for (const words of [['#blank'], ['#plain', '--modifiers', 'Control'], ['#script']]) {
      assert.match(await cli.ok('click', ...words), /\nopened tab t\d/);
    }
  } finally {
    isWorking = false;
    await typing;
  }
  await eventually(async () => (await user.inPage(own, 'text.value')).replace(/^x+/, '') === typed, 'every key');
  assert.equal(await cli.eval('document.title'), '');
  await eventually(async () => (await cli.ok('get', 'title', '--tab', 't2')).startsWith('Child'));
  assert.equal((await cli.data('tab', 'list')).tabs.length, 4);
  await cli.fails('navigation_failed', 'back', '--tab', 't2');
});

test('a link to a new tab carries only the cookies that it would in Chrome', async (t) => {
  const strict = { host: 'mail.localhost', headers: { 'set-cookie': 'strict=1; SameSite=Strict' } };
  const link = (query) => `<a target=_blank href="${site.url(`/inbox?${query}`, strict.host)}">Inbox</a>`;
  const cookieOf = async (query) =>
    (await eventually(() => site.requests.find(({ url }) => url === `/inbox?${query}`))).headers.cookie;
  const cli = await browser.open(t, link('own'), strict);
  await cli.ok('click', 'a');
  assert.equal(await cookieOf('own'), 'strict=1');
  await cli.ok('open', site.page(link('foreign'), { host: 'other.localhost' }));
  await cli.ok('click', 'a');
  assert.equal(await cookieOf('foreign'), undefined);
});

test('a sign-in popup keeps its opener and goes behind the user, and a popup passes the gate', async (t) => {
  const { user } = browser;
  const signIn = site.page(`<button onclick="opener.postMessage('token', '*'); window.close()">Allow</button>`, {
    host: 'id.localhost',
  });
  const foreign = site.page('<title>Balance</title>', { host: 'bank.test' });
  const cli = await browser.open(
    t,
    `<button id=go onclick="window.open('${signIn}', 'auth', 'width=400,height=400')">Go</button>
    <button id=bank onclick="window.open('${foreign}')">Bank</button><script>onmessage = ({ data }) => (document.title = data)</script>`,
  );
  const isUserInFront = async () => {
    const active = (await user.tabs()).filter((tab) => tab.active);
    return active.length === 1 && active[0].url === 'about:blank';
  };
  const tabCount = async () => (await cli.data('tab', 'list')).tabs.length;
  await cli.ok('click', '#go');
  await eventually(async () => (await tabCount()) === 2 && isUserInFront());
  await eventually(async () => (await user.tabs()).some(({ url, status }) => url === signIn && status === 'complete'));
  await cli.ok('click', 'button', '--tab', 't2');
  await cli.ok('wait', '--fn', 'document.title === "token"');

  assert.doesNotMatch(await cli.ok('click', '#bank'), /Balance/);
  await eventually(async () => (await cli.ok('tab', 'list')).includes('t3') && isUserInFront());
  await cli.fails('approval_required', 'snapshot', '--tab', 't3', '--timeout', 500);
  assert.ok(!site.requests.some(({ url }) => foreign.endsWith(url)));
});
