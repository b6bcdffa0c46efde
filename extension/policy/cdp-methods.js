// What CDP's methods reach. For raw CDP, one that is not named here is refused, whatever Chrome adds later.

import { Failure } from '../base/failure.js';
import { quote } from '../base/text.js';

/** @param {Record<string, string>} byDomain */
function names(byDomain) {
  const entries = Object.entries(byDomain);
  return new Set(entries.flatMap(([domain, list]) => list.split(/\s+/).map((name) => `${domain}.${name}`)));
}

const READING = names({
  Accessibility: `disable enable getAXNodeAndAncestors getChildAXNodes getFullAXTree getPartialAXTree getRootAXNode
    queryAXTree`,
  Animation: 'disable enable getCurrentTime getPlaybackRate',
  Audits: 'disable enable getEncodedResponse',
  Browser: 'getVersion',
  CSS: `collectClassNames disable enable getAnimatedStylesForNode getBackgroundColors getComputedStyleForNode
    getInlineStylesForNode getLayersForNode getLocationForSelector getLonghandProperties getMatchedStylesForNode
    getMediaQueries getPlatformFontsForNode getStyleSheetText resolveValues startRuleUsageTracking
    stopRuleUsageTracking takeCoverageDelta`,
  DOM: `collectClassNamesFromSubtree describeNode disable discardSearchResults enable getAttributes getBoxModel
    getContainerForNode getContentQuads getDocument getElementByRelation getFlattenedDocument getFrameOwner
    getNodeForLocation getNodesForSubtreeByStyle getOuterHTML getRelayoutBoundary getSearchResults getTopLayerElements
    getVisibleContentQuads performSearch pushNodeByPathToFrontend pushNodesByBackendIdsToFrontend querySelector
    querySelectorAll requestChildNodes requestNode resolveNode`,
  DOMDebugger: 'getEventListeners',
  DOMSnapshot: 'captureSnapshot disable enable',
  Emulation: 'setFocusEmulationEnabled',
  Fetch: 'disable',
  IO: 'close read',
  Inspector: 'disable enable',
  Log: 'disable enable',
  Network: 'disable enable getCookies getRequestPostData getResponseBody searchInResponseBody',
  Page: `bringToFront captureScreenshot captureSnapshot createIsolatedWorld disable enable getAppManifest getFrameTree
    getLayoutMetrics getNavigationHistory getResourceContent getResourceTree printToPDF searchInResource
    setInterceptFileChooserDialog setLifecycleEventsEnabled stopScreencast`,
  Performance: 'disable enable getMetrics',
  PerformanceTimeline: 'enable',
  Runtime: 'disable enable getHeapUsage getProperties releaseObject releaseObjectGroup runIfWaitingForDebugger',
  Storage: 'getStorageKey getStorageKeyForFrame getUsageAndQuota',
  Target: 'activateTarget getTargetInfo getTargets setAutoAttach',
  WebMCP: 'disable enable',
});

const NAVIGATING = names({ Page: 'close navigate navigateToHistoryEntry reload stopLoading' });

const ACTING = names({
  Animation: 'releaseAnimations seekAnimations setPaused setPlaybackRate setTiming',
  CSS: `addRule createStyleSheet forcePseudoState setEffectivePropertyValueForNode setMediaText setRuleSelector
    setStyleSheetText setStyleTexts`,
  DOM: `copyTo focus moveTo removeAttribute removeNode scrollIntoViewIfNeeded setAttributeValue setAttributesAsText
    setNodeName setNodeValue setOuterHTML`,
  Emulation: `clearDeviceMetricsOverride clearGeolocationOverride clearIdleOverride resetPageScaleFactor
    setAutoDarkModeOverride setCPUThrottlingRate setDefaultBackgroundColorOverride setDeviceMetricsOverride
    setEmulatedMedia setEmulatedVisionDeficiency setGeolocationOverride setIdleOverride setLocaleOverride
    setPageScaleFactor setScrollbarsHidden setTimezoneOverride setTouchEmulationEnabled setUserAgentOverride`,
  Fetch: 'continueRequest continueResponse continueWithAuth enable failRequest fulfillRequest getResponseBody',
  Input: `cancelDragging dispatchDragEvent dispatchKeyEvent dispatchMouseEvent dispatchTouchEvent imeSetComposition
    insertText setInterceptDrags`,
  Network: `deleteCookies emulateNetworkConditions emulateNetworkConditionsByRule overrideNetworkState setBlockedURLs
    setBypassServiceWorker setCacheDisabled setCookie setCookies setExtraHTTPHeaders setUserAgentOverride`,
  Page: `addScriptToEvaluateOnNewDocument handleJavaScriptDialog removeScriptToEvaluateOnNewDocument setBypassCSP
    setDocumentContent setFontFamilies`,
  Runtime: `addBinding awaitPromise callFunctionOn evaluate getExceptionDetails globalLexicalScopeNames queryObjects
    removeBinding`,
  Storage: 'clearDataForOrigin',
  WebMCP: 'cancelInvocation invokeTool',
});

/** Where a refused method, or its whole domain, has a safe counterpart. */
const INSTEAD = new Map([
  ['DOM.setFileInputFiles', 'Use `upload`.'],
  ['Network.clearBrowserCache', 'Use Network.setCacheDisabled.'],
  ['Network.clearBrowserCookies', "Use `cookies clear` for the tab's own site."],
  ['Network.getAllCookies', "Use Network.getCookies for the tab's own site."],
  ['Page.setDownloadBehavior', 'Use `download`.'],
  ['Page.startScreencast', 'Use `record`.'],
  ['Storage', "Use `cookies` or `storage` for the tab's own site."],
  ['Target', 'Use `tab new`, `tab close`, --frame, or the endpoint of `get cdp-url`.'],
  ['Tracing', 'Use `trace`.'],
]);

export const EVENTS = names({
  Accessibility: 'loadComplete nodesUpdated',
  Animation: 'animationCanceled animationCreated animationStarted animationUpdated',
  Audits: 'issueAdded',
  CSS: 'fontsUpdated mediaQueryResultChanged styleSheetAdded styleSheetChanged styleSheetRemoved',
  DOM: `attributeModified attributeRemoved characterDataModified childNodeCountUpdated childNodeInserted
    childNodeRemoved documentUpdated inlineStyleInvalidated pseudoElementAdded pseudoElementRemoved setChildNodes
    shadowRootPopped shadowRootPushed topLayerElementsUpdated`,
  Fetch: 'authRequired requestPaused',
  Input: 'dragIntercepted',
  Inspector: 'targetCrashed targetReloadedAfterCrash workerScriptLoaded',
  Log: 'entryAdded',
  Network: `dataReceived eventSourceMessageReceived loadingFailed loadingFinished requestServedFromCache
    requestWillBeSent requestWillBeSentExtraInfo responseReceived responseReceivedExtraInfo webSocketClosed
    webSocketCreated webSocketFrameError webSocketFrameReceived webSocketFrameSent webSocketHandshakeResponseReceived
    webSocketWillSendHandshakeRequest`,
  Page: `backForwardCacheNotUsed documentOpened domContentEventFired downloadProgress downloadWillBegin fileChooserOpened frameAttached
    frameDetached frameNavigated frameRequestedNavigation frameResized frameStartedLoading frameStartedNavigating
    frameStoppedLoading frameSubtreeWillBeDetached javascriptDialogClosed javascriptDialogOpening lifecycleEvent
    loadEventFired navigatedWithinDocument windowOpen`,
  Performance: 'metrics',
  PerformanceTimeline: 'timelineEventAdded',
  Runtime: `bindingCalled consoleAPICalled exceptionRevoked exceptionThrown executionContextCreated
    executionContextDestroyed executionContextsCleared`,
  WebMCP: 'toolInvoked toolResponded toolsAdded toolsRemoved',
});

/** These reach into every frame of a process, and their results do not say which part came from where. */
export const ACROSS_FRAMES = names({
  Animation: 'getCurrentTime releaseAnimations seekAnimations setPaused setPlaybackRate setTiming',
  CSS: `addRule collectClassNames getLocationForSelector getMediaQueries getStyleSheetText setMediaText setRuleSelector
    setStyleSheetText setStyleTexts stopRuleUsageTracking takeCoverageDelta`,
  DOM: `getFlattenedDocument getNodesForSubtreeByStyle getSearchResults getTopLayerElements performSearch
    pushNodeByPathToFrontend requestChildNodes`,
  DOMSnapshot: 'captureSnapshot',
});

/** Our own features may send these whatever a tab shows: they set the tab up or tidy it, and read no document. */
const TAB_WIDE = names({
  Animation: 'setPlaybackRate',
  Input: 'setInterceptDrags',
  Page: `addScriptToEvaluateOnNewDocument getNavigationHistory handleJavaScriptDialog navigate navigateToHistoryEntry
    reload removeScriptToEvaluateOnNewDocument resetNavigationHistory screencastFrameAck setBypassCSP
    setLifecycleEventsEnabled startScreencast stopLoading stopScreencast`,
  Runtime: 'addBinding releaseObject releaseObjectGroup removeBinding',
});

/** @param {string} method */
export function isTabWide(method) {
  return TAB_WIDE.has(method) || /^(Emulation|Fetch|IO|Network|Tracing)\.|\.(enable|disable)$/.test(method);
}

/**
 * Input, pictures and cookies, which a feature gets only through the gate's function for them.
 * @param {string} method
 */
export function hasOwnDoor(method) {
  return !TAB_WIDE.has(method) && /^(Input|Storage|Target)\.|^Page\.(capture|print)|Cookies?$/.test(method);
}

/** @param {string} method */
export function domainOf(method) {
  return method.split('.', 1)[0];
}

/**
 * Throws for a method that is not allowed at all.
 * @param {string} method
 * @returns {'read' | 'navigate' | 'act'}
 */
export function accessOf(method) {
  if (READING.has(method)) return 'read';
  if (NAVIGATING.has(method)) return 'navigate';
  if (ACTING.has(method)) return 'act';
  if (!/^[A-Za-z]{1,40}\.\w{1,80}$/.test(method)) {
    throw new Failure('bad_usage', `${quote(method, 80)} is not a method.`, 'Name one as in DOM.getDocument.');
  }
  const spelled = [...READING, ...NAVIGATING, ...ACTING].find((name) => name.toLowerCase() === method.toLowerCase());
  const hint = spelled ? `Did you mean ${spelled}?` : (INSTEAD.get(method) ?? INSTEAD.get(domainOf(method)));
  throw new Failure('out_of_scope', `${method} is not among the methods that are known to stay within the tab.`, hint);
}
