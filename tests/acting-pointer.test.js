import assert from 'node:assert/strict';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { stoppedBy } from './support/obstacle.js';

const browser = sharedBrowser();
const { site } = browser;
const LOG = `<script>
  var log = [];
  addEventListener('click', (event) => log.push(event.target.id + (event.isTrusted ? '' : '?')));
</script>`;

test('a ref is refused once its row is another, even at the last moment, and after a navigation', async (t) => {
  const cli = await browser.open(
    t,
    `<ul></ul><p>It is <span id=clock></span> <button id=pay>Pay</button></p><input id=note>
    <script>
      var deleted = [];
      const list = document.querySelector('ul');
      list.innerHTML = '<li><span></span> <button>Delete</button></li>'.repeat(3);
      var show = (...names) => names.forEach((name, row) => (list.children[row].firstChild.textContent = name));
      list.onclick = (event) => deleted.push(event.target.parentNode.firstChild.textContent);
      show('Ada', 'Bob', 'Cy');
      setInterval(() => (clock.textContent = Date.now()), 5);
    </script>${LOG}`,
  );
  const firstDelete = async () => (await cli.refs())('Delete');
  const pay = (await cli.refs())('Pay');
  let ada = await firstDelete();
  await cli.eval(`show('Bob', 'Cy', 'Dee')`);
  assert.equal((await cli.fails('stale_ref', 'click', ada)).input_sent, false);

  await cli.eval(
    `show('Ada', 'Bob', 'Cy'); document.querySelector('ul').onpointerover = () => show('Eve', 'Fay', 'Gus')`,
  );
  ada = await firstDelete();
  assert.equal((await cli.fails('stale_ref', 'click', ada)).input_sent, false);

  await cli.eval(
    `document.querySelector('ul').onpointerover = null; note.focus(); note.onblur = () => show('Hal', 'Ivy', 'Jo')`,
  );
  assert.equal((await cli.fails('stale_ref', 'click', await firstDelete())).input_sent, true);
  assert.deepEqual(await cli.eval('deleted'), []);

  assert.match(await cli.ok('click', await firstDelete()), /^clicked button "Delete".*Hal/);
  await cli.ok('click', pay);
  assert.deepEqual(await cli.eval('[deleted, log.at(-1)]'), [['Hal'], 'pay']);
  await cli.ok('reload');
  await cli.fails('stale_ref', 'click', pay);
});

test('an obstacle is named, waited out or scrolled clear of', async (t) => {
  const cli = await browser.open(
    t,
    `<style>body { margin: 0 } .over { position: fixed; inset: 0 0 auto; background: #eee }</style>
    <button id=buy>Buy</button> <button id=off disabled>Off</button> <button id=unseen hidden>Unseen</button>
    <button class=twin>One</button> <button class=twin>Two</button>
    <div class=over id=banner style="height: 100%">We use <b>cookies</b></div>
    <div style="height: 2000px"></div><button id=far>Far</button><div style="height: 2000px"></div>
    <div id=row style="display: flex; justify-content: center">Row <button id=inner style="width: 300px">Remove</button></div>
    <input id=field><p id=gap></p><button id=shy>Shy</button><div style="height: 200px"></div>${LOG}`,
  );
  const covered = await stoppedBy(cli, 'covered', 'click', '#buy');
  assert.match(covered.error, /button "Buy" is covered by <div#banner> "We use cookies"/);
  assert.equal(covered.input_sent, false);
  await cli.eval(`banner.insertAdjacentHTML('beforeend', '<p role=dialog aria-label=Consent>Choose</p>')`);
  assert.match((await stoppedBy(cli, 'covered', 'click', '#buy')).error, /covered by <dialog> "Consent"/);
  assert.match((await cli.fails('ambiguous', 'click', '.twin')).error, /e\d+ button "One"; e\d+ button "Two"/);
  await stoppedBy(cli, 'disabled', 'click', '#off');
  await stoppedBy(cli, 'not_visible', 'click', '#unseen');
  await stoppedBy(cli, 'not_found', 'click', '#nothing');
  assert.deepEqual(await cli.eval('log'), []);

  await cli.eval(`banner.style.height = '70%'; far.scrollIntoView()`);
  await cli.ok('click', '#far');
  await cli.eval(`banner.remove(); setTimeout(() => (off.disabled = false), 200); 0`);
  await cli.ok('click', '#off');
  await cli.ok('click', '#row');
  assert.deepEqual(await cli.eval('log.splice(0)'), ['far', 'off', 'row']);

  await cli.eval(`field.focus(); field.onblur = () => (gap.style.height = '80px')`);
  assert.match((await cli.fails('not_delivered', 'click', '#shy')).error, /moved away/);
  await cli.eval(
    `buy.onpointerover = () => document.body.insertAdjacentHTML('beforeend', '<div class=over id=trap style="height: 100%">Trap</div>')`,
  );
  await stoppedBy(cli, 'covered', 'click', '#buy');
  assert.deepEqual(await cli.eval('log'), []);
});

test('input that Chrome drops is an error', async (t) => {
  const url = site.page(`<button id=go>Go</button><input>${LOG}`);
  const cli = browser.sessionFor(t);
  await cli.ok('open', url);
  // This is the switch that Chrome's own prompts throw.
  await browser.user.attachedTo(url, async (send) => {
    await send('Input.setIgnoreInputEvents', { ignore: true });
    await cli.fails('not_delivered', 'click', '#go');
    await cli.fails('not_delivered', 'press', 'Enter');
  });
  assert.deepEqual(await cli.eval('log'), []);
});

test('frames and shadow roots take input like the page, and a closed frame takes none', async (t) => {
  const controls = (
    name,
  ) => `<button id=${name} onclick="top.postMessage(this.id + event.isTrusted, '*')">${name}</button>
    <input aria-label="${name} field" oninput="top.postMessage(this.value, '*')">`;
  const inner = site.page(`<div style="height: 900px"></div>${controls('deep')}`, { host: 'b.localhost' });
  const middle = site.page(`<div style="height: 400px"></div><iframe src="${inner}"></iframe>`, {
    host: 'a.localhost',
  });
  const closed = site.page(`<body style="margin: 0">${controls('closed')}`, { host: 'bank.test' });
  const cli = await browser.open(
    t,
    `<input id=before><iframe src="${closed}" style="position: absolute; left: 600px; top: 0"></iframe>
    <x-box id=box>Slotted</x-box><iframe sandbox srcdoc="<input type=checkbox aria-label=Boxed>"></iframe>
    <div style="height: 1500px"></div><iframe src="${middle}" style="width: 500px; height: 300px; border: 9px solid; scale: 0.8"></iframe>
    <script>
      var log = [];
      onmessage = ({ data }) => log.push(data);
      box.attachShadow({ mode: 'closed' }).innerHTML = ${JSON.stringify(`${controls('shadow')}<button onclick="log.push('slot')"><slot></slot></button>`)};
    </script>`,
  );
  await new Controls(browser).block('bank.test');
  await cli.fails('out_of_scope', 'mouse', 'click', 615, 12);
  await cli.ok('focus', '#before');
  await cli.fails('out_of_scope', 'keyboard', 'type', '\t\tsecret');
  await cli.fails('out_of_scope', 'press', 'Enter');
  const ref = await cli.refs();
  for (const name of ['shadow', 'deep']) {
    await cli.ok('click', ref(name));
    await cli.ok('fill', ref(`${name} field`), name);
    await cli.ok('press', '!');
  }
  await cli.ok('click', ref('Slotted'));
  assert.deepEqual(await cli.eval('log'), ['shadowtrue', 'shadow', 'shadow!', 'deeptrue', 'deep', 'deep!', 'slot']);
  await cli.ok('check', ref('Boxed'));
  assert.equal(await cli.ok('is', 'checked', ref('Boxed')), 'true');
  await cli.eval(`document.body.insertAdjacentHTML('beforeend', '<div style="position: fixed; inset: 0">Veil</div>')`);
  assert.match((await stoppedBy(cli, 'covered', 'click', ref('deep'))).error, /Veil/);
});

test('buttons, counts, modifiers, hover, coordinates and the wheel', async (t) => {
  const cli = await browser.open(
    t,
    `<style>#pad { position: fixed; inset: 0 auto auto 0; width: 200px; height: 200px; overflow: auto }
      #menu a { display: none } #menu:hover a { display: inline } #menu { margin-left: 300px }</style>
    <div id=pad><div style="height: 900px"></div></div><div id=menu>Menu <a href="#x">Entry</a></div>
    <script>
      var log = [];
      for (const type of ['click', 'dblclick', 'contextmenu'])
        pad.addEventListener(type, (e) => log.push([type, e.detail, e.shiftKey, e.clientX, e.clientY].slice(0, window.depth ?? 3).join()));
    </script>`,
  );
  await cli.ok('dblclick', '#pad');
  await cli.ok('click', '#pad', '--button', 'right');
  await cli.ok('click', '#pad', '--modifiers', 'shift');
  assert.deepEqual(await cli.eval('depth = 5, log.splice(0).map((line) => line.replace(/menu,\\d/, "menu"))'), [
    'click,1,false',
    'click,2,false',
    'dblclick,2,false',
    'contextmenu,false',
    'click,1,true',
  ]);
  assert.match(await cli.ok('hover', '#menu'), /\n\+ .*Entry/);
  await cli.ok('mouse', 'click', 30, 40);
  await cli.ok('mouse', 'move', 50, 60);
  await cli.ok('keydown', 'Shift');
  await cli.ok('mouse', 'down');
  await cli.ok('mouse', 'up');
  await cli.ok('keyup', 'Shift');
  assert.deepEqual(await cli.eval('log'), ['click,1,false,30,40', 'click,1,true,50,60']);
  await cli.ok('mouse', 'wheel', 120);
  await cli.ok('wait', '--fn', 'pad.scrollTop === 120');
  await cli.fails('bad_usage', 'mouse', 'click', 5000, 1);
  await cli.fails('bad_usage', 'click', '#pad', '--count', 9);
});

test('drags work by pointer events and by HTML drag and drop', async (t) => {
  const cli = await browser.open(
    t,
    `<style>div { width: 150px; height: 60px; margin: 20px; border: 1px solid; user-select: none }</style>
    <div id=card draggable=true>Card</div><div id=knob>Knob</div><div id=slot>Slot</div><p style="height: 1500px"></p><div id=bin>Bin</div>
    <script>
      var log = [];
      card.ondragstart = (event) => event.dataTransfer.setData('text/plain', 'card');
      bin.ondragover = (event) => event.preventDefault();
      bin.ondrop = (event) => log.push(event.dataTransfer.getData('text/plain') + ' in bin ' + event.isTrusted);
      knob.onpointerdown = () => {
        let moves = 0;
        onpointermove = (event) => (moves += event.buttons);
        onpointerup = (event) => log.push('knob in ' + event.target.id + ' ' + (moves > 2));
      };
    </script>`,
  );
  await cli.ok('drag', '#card', '#bin');
  await cli.fails('not_actionable', 'drag', '#card', '#slot');
  await cli.ok('drag', '#knob', '#slot');
  assert.deepEqual(await cli.eval('log'), ['card in bin true', 'knob in slot true']);
  const moveTo = async (id) => {
    const { x, y } = await cli.eval(`${id}.scrollIntoView({ block: 'center' }), ${id}.getBoundingClientRect()`);
    await cli.ok('mouse', 'move', x + 40, y + 20);
  };
  await cli.eval('onpointerup = null; slot.after(bin); log = []');
  await moveTo('card');
  await cli.ok('mouse', 'down');
  await moveTo('bin');
  await cli.ok('mouse', 'up');
  assert.deepEqual(await cli.eval('log'), ['card in bin true']);
});

test('scroll finds the container, loads more on the way and tells the end', async (t) => {
  const cli = await browser.open(
    t,
    `<h1>Feed</h1><div id=list style="height: 400px; overflow: auto"></div>
    <script>
      const more = () => { for (let n = 0; n < 20; n++) list.insertAdjacentHTML('beforeend', '<button style="display: block; height: 40px">Item ' + (list.children.length + 1) + '.</button>'); };
      list.onscroll = () => list.children.length < 60 && list.scrollTop + 400 >= list.scrollHeight && fetch('/favicon.ico').then(more);
      more();
    </script>`,
  );
  assert.match(await cli.ok('scroll', 'down', 100), /down 100 px; 300 px more/);
  assert.equal(await cli.eval('list.scrollTop'), 100);
  const [, ref] = /"Item 45\." \[ref=(e\d+)\]/.exec(await cli.ok('scroll', '--until', 'Item 45.'));
  assert.equal(await cli.ok('get', 'text', ref), 'Item 45.');
  assert.match((await cli.fails('not_found', 'scroll', '--until', 'Item 99')).error, /Reached the end/);
  assert.equal((await cli.data('scroll', '-s', '#list')).atEnd, true);
  await cli.ok('scrollintoview', 'text=Item 1.');
  assert.match(await cli.ok('scroll', 'up'), /already at the top/);
});

test('find spells a target and an action', async (t) => {
  const cli = await browser.open(
    t,
    `<button id=a>Save</button><button id=b>Save all</button><label>Mail <input id=mail></label>${LOG}`,
  );
  await cli.fails('ambiguous', 'find', 'role', 'button', '--name', 'Sav');
  await cli.ok('find', 'role', 'button', 'click', '--name', 'Save', '--exact');
  await cli.ok('find', 'text', 'save ALL');
  await cli.ok('find', 'nth', 0, 'button');
  await cli.ok('find', 'label', 'Mail', 'fill', 'a@b.example');
  assert.equal(await cli.ok('find', 'last', 'button', 'text'), 'Save all');
  assert.deepEqual(await cli.eval('[...log, mail.value]'), ['a', 'b', 'a', 'a@b.example']);
  await cli.fails('bad_usage', 'find', 'label', 'Mail', 'fill');
});

test('a click on a row avoids its inner controls, also one that only the pointer reveals', async (t) => {
  const row = (id, inner) => `<li id=${id} onclick="did.push('open')">Invoice ${inner}</li>`;
  const button = `<button onclick="event.stopPropagation(); did.push('delete')">Delete</button>`;
  const cli = await browser.open(
    t,
    `<style>li { position: relative; width: 200px; margin: 30px } li > * { position: absolute; inset: 0 30% }
      li:not(:hover) button { display: none } #filled button { inset: 0 }</style>
    <ul>${row('hovered', button)}${row('listening', '<span id=bin>bin</span>')}${row('filled', button)}</ul>
    <script>var did = []; bin.addEventListener('click', (event) => { event.stopPropagation(); did.push('delete') })</script>`,
  );
  await cli.ok('snapshot');
  await cli.ok('click', '#hovered');
  await cli.ok('click', '#listening');
  assert.match((await cli.fails('covered', 'click', '#filled', '--timeout', 1500)).error, /<button> "Delete"/);
  assert.deepEqual(await cli.eval('did'), ['open', 'open']);
});

test('the pointer aimed at a frame, or at its wrapper, goes only into a frame that the session may use', async (t) => {
  const frameOf = (host) => {
    const inner = `<button style="position: fixed; inset: 0; width: 100%">Pay</button><script>
      for (const type of ['pointermove', 'pointerdown', 'click'])
        addEventListener(type, () => parent.postMessage('${host} ' + type, '*'));
    </script>`;
    return `<iframe style="display: block" src="${site.page(inner, { host })}"></iframe>`;
  };
  const cli = await browser.open(
    t,
    `<style>div { width: fit-content }</style><p>Card</p>
    <div id=closed>${frameOf('pay.test')}</div><div id=allowed>${frameOf('pay.localhost')}</div>
    <script>var log = []; onmessage = ({ data }) => log.push(data)</script>`,
  );
  await new Controls(browser).block('pay.test');
  for (const target of ['#closed', '#closed iframe']) {
    for (const command of ['click T', 'dblclick T', 'hover T', 'download T file', 'drag T p', 'drag p T']) {
      const words = command.split(' ').map((word) => (word === 'T' ? target : word));
      assert.equal((await cli.fails('out_of_scope', ...words)).input_sent, false);
    }
  }
  await cli.ok('hover', '#allowed');
  await cli.ok('click', '#allowed');
  await cli.ok('click', '#allowed iframe');
  await cli.ok('wait', '--fn', `log.filter((line) => line === 'pay.localhost click').length === 2`);
  assert.doesNotMatch(String(await cli.eval('log')), /pay\.test/);
});
