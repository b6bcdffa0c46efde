// Ops for raw CDP. Their `access` is the least that they need: `gate/cdp.js` judges each method by itself.

import { Client } from '../cdp/client.js';
import { eventsMatching, sendCommand, streamEvents } from '../cdp/command-line.js';
import { browserVersion, listTargets, titledInfo } from '../cdp/targets.js';
import { Failure } from '../failure.js';
import { enroll } from '../gate/calls.js';
import { admitAccess, LEAVES_PAGE } from '../gate/cdp.js';
import { accessOf, domainOf } from '../gate/cdp-methods.js';
import { enterTab } from '../link/pipeline.js';
import { hello } from '../link/profile.js';
import { saveSessions, sessionEnded } from '../sessions/store.js';
import { chooseTab } from '../tabs/ownership.js';

/** @import { Call } from '../link/call.js' */

/** @type {Record<string, (call: Call) => unknown>} */
const aboutTargets = {
  'Browser.getVersion': browserVersion,
  'Target.getTargets': ({ session }) => listTargets(session),
  'Target.getTargetInfo': async ({ tab }) => ({ targetInfo: await titledInfo(tab.mainFrame) }),
};

/** @param {Call} call */
function endOfSession(call) {
  const { session } = call;
  return new Promise((resolve) => call.defer(sessionEnded.on((ended) => ended === session && resolve({}))));
}

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const cdpOps = {
  cdp: {
    access: 'read',
    needs: 'none',
    async run(call, { method: named, params, frame }) {
      const method = String(named);
      const access = accessOf(method);
      const tab = chooseTab(call.session, call.scope.tab);
      admitAccess(tab.session, access, method);
      enroll(call, { access });
      // The command that holds the tab may be waiting for just this answer.
      const answers = method === 'Page.handleJavaScriptDialog' || domainOf(method) === 'Fetch';
      call.scope.duringDialog = answers;
      await enterTab(call, tab, { shares: answers, leavesPage: LEAVES_PAGE.has(method) });
      if (Object.hasOwn(aboutTargets, method)) return aboutTargets[method](call);
      call.waitingFor = `Chrome to answer ${method}`;
      return sendCommand(call, method, params ?? {}, frame ?? undefined);
    },
  },
  cdpEvents: {
    access: 'read',
    needs: 'none',
    async run(call, { pattern, count }) {
      const wanted = eventsMatching(String(pattern));
      await enterTab(call, chooseTab(call.session, call.scope.tab), { shares: true });
      call.allow(Number.POSITIVE_INFINITY);
      await streamEvents(call, wanted, count ?? Number.POSITIVE_INFINITY);
    },
  },
  cdpEndpoint: {
    access: 'read',
    needs: 'session',
    async run({ session }) {
      session.endpointId ??= crypto.randomUUID().slice(-12);
      saveSessions();
      return { id: session.endpointId, profileId: (await hello()).profileId };
    },
  },
  cdpAwaitEnd: {
    access: 'manage',
    needs: 'none',
    timeoutMs: Number.POSITIVE_INFINITY,
    run(call, { id }) {
      if (call.session?.endpointId !== id) return {};
      const ended = endOfSession(call);
      // This wait is no use of the session, which may go idle meanwhile.
      Object.assign(call, { session: undefined });
      call.emit('');
      return ended;
    },
  },
  cdpConnect: {
    access: 'read',
    needs: 'none',
    async run(call, { id }) {
      if (!id || call.session?.endpointId !== id) {
        throw new Failure('no_tab', 'The session of this address has closed.', 'Ask `get cdp-url` for a new one.');
      }
      const ended = endOfSession(call);
      call.allow(Number.POSITIVE_INFINITY);
      const client = new Client(call);
      await client.pages.start();
      call.onFeed = (message) => client.receive(message);
      call.emit('');
      await Promise.race([client.disconnected, ended]);
      client.outbox.flush();
    },
  },
};
