// The site rule as rules of Chrome's network stack, which hold where no debugger does. Every rule only blocks, so
// those of several sessions add up, and none can lift another.

import { grantedSites, hostsOf } from './sites.js';

/** @import { Choices, Terms } from './sites.js' */

/** @typedef {Omit<chrome.declarativeNetRequest.Rule, 'id'>} NetworkRule */
/** @typedef {chrome.declarativeNetRequest.RuleCondition} Condition */

/** Chrome limits the size of a compiled pattern. A deeper host counts as not listed. */
const MAX_LABELS = 8;

/**
 * Conditions that together match every host outside these patterns. Chrome's domains always take in their subdomains,
 * so those of a single host are told by their number of labels.
 * @param {string[]} patterns
 * @returns {Condition[]}
 */
function outside(patterns) {
  const labelsOf = (/** @type {string} */ host) => host.split('.').length;
  const trees = patterns.filter((pattern) => pattern.startsWith('*.')).map((pattern) => pattern.slice(2));
  const hosts = patterns.filter((pattern) => !pattern.startsWith('*.') && labelsOf(pattern) <= MAX_LABELS);
  const subdomains = [...new Set(hosts.map(labelsOf))].map((labels) => ({
    requestDomains: hosts.filter((host) => labelsOf(host) === labels),
    excludedRequestDomains: [...trees, ...hosts.filter((host) => labelsOf(host) > labels)],
    regexFilter: `^[a-z]+://([^/.]+\\.){${labels}}[^/:]`,
  }));
  return [{ excludedRequestDomains: [...trees, ...hosts] }, ...subdomains];
}

/**
 * @param {Condition[]} hosts
 * @param {Condition[]} senders
 * @returns {NetworkRule[]}
 */
function block(hosts, senders) {
  return senders.flatMap((from) => hosts.map((to) => ({ action: { type: 'block' }, condition: { ...from, ...to } })));
}

/** @param {string} site */
const withWww = (site) => (/^[^*[].*\.\D[^.]*$/.test(site) ? [site, `www.${site}`] : site);

/**
 * The hosts that the session may not use.
 * @param {Choices} choices
 * @param {Terms} terms
 * @returns {Condition[]}
 */
function closedHosts(choices, terms) {
  const granted = grantedSites(choices, terms);
  return [
    ...(granted ? outside(granted.flatMap(withWww)) : []),
    ...(terms.allowedDomains ? outside(terms.allowedDomains) : []),
    ...(choices.blocked.length > 0
      ? [{ requestDomains: choices.blocked.flatMap(hostsOf).map((host) => host.replace('*.', '')) }]
      : []),
  ];
}

/**
 * Takes these headers off the tab's requests to sites that the session may not use.
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {number} tabId
 * @param {string[]} names
 * @returns {NetworkRule[]}
 */
export function headerRules(choices, terms, tabId, names) {
  const requestHeaders = names.map((header) => ({ header, operation: /** @type {const} */ ('remove') }));
  return (names.length > 0 ? closedHosts(choices, terms) : []).map((hosts) => ({
    action: { type: 'modifyHeaders', requestHeaders },
    condition: { ...hosts, tabIds: [tabId], excludedResourceTypes: ['main_frame'] },
  }));
}

/**
 * A blank page needs no grant for scripts, so what it requests of sites that the session may not use goes signed out.
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {number[]} tabIds
 * @returns {NetworkRule[]}
 */
export function blankPageRules(choices, terms, tabIds) {
  const without = (/** @type {string} */ header) => [{ header, operation: /** @type {const} */ ('remove') }];
  // The rules are lifted only a moment after a site's page has come.
  const excludedInitiatorDomains = grantedSites(choices, terms)?.map((host) => host.replace('*.', ''));
  return (tabIds.length > 0 ? closedHosts(choices, terms) : []).map((hosts) => ({
    action: { type: 'modifyHeaders', requestHeaders: without('cookie'), responseHeaders: without('set-cookie') },
    condition: { ...hosts, tabIds, excludedInitiatorDomains },
  }));
}

/**
 * Stops the senders from going to a page that the session may not use.
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {Condition[]} senders
 */
export function siteRules(choices, terms, senders) {
  return block(
    closedHosts(choices, terms),
    senders.map((from) => ({ ...from, resourceTypes: ['main_frame'] })),
  );
}

/**
 * A site's service worker fetches its pages from no tab, in the name of the page that led there. Chrome tells that from
 * no other fetch of a worker, so only blocked sites can be kept out this way.
 * @param {Choices} choices
 * @param {Condition} initiators
 */
export function workerRules({ blocked }, initiators) {
  return blocked.length > 0 ? block([{ requestDomains: blocked }], [{ ...initiators, tabIds: [-1] }]) : [];
}

/**
 * Stops every request to a host outside `--allowed-domains`, WebSockets too.
 * @param {string[]} allowedDomains
 * @param {number[]} tabIds
 * @param {Condition[]} others Senders that no tab's id names.
 */
export function domainRules(allowedDomains, tabIds, others) {
  // A rule that names no type leaves out pages.
  return block(outside(allowedDomains), [{ tabIds }, { tabIds, resourceTypes: ['main_frame'] }, ...others]);
}

/**
 * Chrome calls an extension's navigation cross-site, which some servers refuse.
 * @param {string} extensionId
 * @returns {NetworkRule}
 */
export function typedAddressRule(extensionId) {
  return {
    action: { type: 'modifyHeaders', requestHeaders: [{ header: 'Sec-Fetch-Site', operation: 'set', value: 'none' }] },
    condition: { initiatorDomains: [extensionId], resourceTypes: ['main_frame'] },
  };
}
