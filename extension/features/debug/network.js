// `network requests` and `network request`.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { askForCredentials, stillOpen } from '../../gate/index.js';
import { maskNamedFields } from '../../policy/secrets.js';
import { headersOf, requestBodyOf, responseBodyOf, shownBody, summaryOf } from './request-view.js';
import { requestsOf } from './requests.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/**
 * @param {Call} call
 * @param {Ops['requests']['params']} params
 */
export async function listRequests({ tab }, { clear }) {
  const log = requestsOf(tab);
  const { dropped, flooded } = log;
  const requests = stillOpen(tab.session, log.requests).map(summaryOf);
  if (clear) log.clear();
  return { requests, dropped, flooded };
}

/**
 * @param {Call} call
 * @param {Ops['request']['params']} params
 */
export async function showRequest(call, { id, credentials }) {
  const { tab } = call;
  const request = stillOpen(tab.session, requestsOf(tab).list.items).find((each) => each.id === id);
  if (!request) {
    throw new Failure('not_found', `This tab has no request ${quote(id)}.`, 'List them with `network requests`.');
  }
  if (credentials) await askForCredentials(call, request.url);
  const [sent, received] = await Promise.all([requestBodyOf(tab, request), responseBodyOf(tab, request)]);
  return {
    ...summaryOf(request),
    ...headersOf(tab, request, !!credentials),
    initiator: request.initiator && maskNamedFields(request.initiator),
    requestBody: shownBody(tab, sent, maskNamedFields),
    responseBody: shownBody(tab, received),
  };
}
