// biome-ignore-all lint/suspicious/noExplicitAny: values from a page have no type that is known here.

/** What every command takes. */
interface Where {
  /** A tab's id or label. */
  tab?: string;
  /** In milliseconds. */
  timeout?: number;
}

/** What a failed command throws. */
interface CommandError extends Error {
  code: string;
  hint?: string;
  /** Whether input may have reached the page. */
  inputSent: boolean;
  /** What the command had to show although it failed. */
  data?: any;
}

type TextMatch = string | RegExp;
type Timeout = { timeout?: number };
type Exact = { exact?: boolean };
type ElementState = 'attached' | 'detached' | 'visible' | 'hidden';
type LoadState = 'load' | 'domcontentloaded' | 'networkidle';
type GoOptions = Timeout & { waitUntil?: LoadState | 'commit' };
type Button = { button?: 'left' | 'right' | 'middle' };
type Click = Timeout & Button & { clickCount?: number; modifiers?: string[] };
type Filter = { hasText?: TextMatch; hasNotText?: TextMatch; has?: Locator; hasNot?: Locator; visible?: boolean };
type RoleState = 'checked' | 'disabled' | 'expanded' | 'pressed' | 'selected';
type RoleFilter = Exact & { name?: TextMatch; level?: number } & { [state in RoleState]?: boolean };
type Choice = string | { value?: string; label?: string };
type SnapshotStyle = { interactive?: boolean; urls?: boolean; compact?: boolean; depth?: number };
type SnapshotSize = { full?: boolean; budget?: number };
type Picture = { path: string; width: number; height: number; scale: number };
/** The reply of the command behind an action. */
type Done = Promise<{ done: string; events?: { kind: string; text: string; tabId?: string }[] }>;
type Arrived = Promise<{ url(): string; status(): number; ok(): boolean }>;

interface Finder {
  locator(selector: string | Locator, filter?: Filter): Locator;
  getByRole(role: string, filter?: RoleFilter): Locator;
  getByText(text: TextMatch, options?: Exact): Locator;
  getByLabel(text: TextMatch, options?: Exact): Locator;
  getByPlaceholder(text: TextMatch, options?: Exact): Locator;
  getByAltText(text: TextMatch, options?: Exact): Locator;
  getByTitle(text: TextMatch, options?: Exact): Locator;
  getByTestId(id: TextMatch): Locator;
  /** Keeps the search to one frame. Other locators reach into all of them. */
  frameLocator(selector: string): FrameLocator;
}

interface FrameLocator extends Finder {
  owner(): Locator;
  first(): FrameLocator;
  last(): FrameLocator;
  nth(index: number): FrameLocator;
}

/** Strict: where one element is needed, several matches are an error. It waits for its element for 5 s. */
interface Locator extends Finder {
  filter(filter: Filter): Locator;
  first(): Locator;
  last(): Locator;
  nth(index: number): Locator;
  /** The matches in the row, card or group that has exactly this text in one of its parts. */
  inRow(text: string | number): Locator;
  contentFrame(): FrameLocator;
  all(): Promise<Locator[]>;
  count(): Promise<number>;
  page(): Page;
  /** The target that commands take. */
  toString(): string;
  click(options?: Click): Done;
  dblclick(options?: Timeout): Done;
  hover(options?: Timeout): Done;
  focus(options?: Timeout): Done;
  check(options?: Timeout): Done;
  uncheck(options?: Timeout): Done;
  setChecked(checked: boolean, options?: Timeout): Done;
  fill(text: string, options?: Timeout): Done;
  clear(options?: Timeout): Done;
  type(text: string, options?: Timeout): Done;
  pressSequentially(text: string, options?: Timeout): Done;
  press(key: string, options?: Timeout): Done;
  selectOption(choices: Choice | Choice[], options?: Timeout): Done;
  setInputFiles(paths: string | string[], options?: Timeout): Done;
  dragTo(target: Locator, options?: Timeout): Done;
  scrollIntoViewIfNeeded(options?: Timeout): Done;
  /** Both give the text as it is rendered. */
  textContent(options?: Timeout): Promise<string>;
  innerText(options?: Timeout): Promise<string>;
  allTextContents(): Promise<string[]>;
  allInnerTexts(): Promise<string[]>;
  innerHTML(options?: Timeout): Promise<string>;
  /** A secret is masked. */
  inputValue(options?: Timeout): Promise<string>;
  getAttribute(name: string, options?: Timeout): Promise<string | null>;
  boundingBox(options?: Timeout): Promise<{ x: number; y: number; width: number; height: number }>;
  isVisible(): Promise<boolean>;
  isHidden(): Promise<boolean>;
  isEnabled(options?: Timeout): Promise<boolean>;
  isDisabled(options?: Timeout): Promise<boolean>;
  isChecked(options?: Timeout): Promise<boolean>;
  waitFor(options?: Timeout & { state?: ElementState }): Promise<void>;
  evaluate(code: string | ((element: any, argument: any) => any), argument?: any, options?: Timeout): Promise<any>;
  evaluateAll(code: string | ((elements: any[], argument: any) => any), argument?: any): Promise<any>;
  snapshot(options?: Timeout & SnapshotStyle & SnapshotSize): Promise<string>;
  screenshot(options?: Timeout & { path?: string }): Promise<Picture>;
}

type Shortcut =
  | ('click' | 'dblclick' | 'hover' | 'focus' | 'check' | 'uncheck' | 'setChecked' | 'fill' | 'type' | 'press')
  | ('selectOption' | 'setInputFiles' | 'textContent' | 'innerText' | 'innerHTML' | 'inputValue' | 'getAttribute')
  | ('isVisible' | 'isHidden' | 'isEnabled' | 'isDisabled' | 'isChecked');
type Shortcuts = {
  [name in Shortcut]: (selector: string, ...rest: Parameters<Locator[name]>) => ReturnType<Locator[name]>;
};
interface Page extends Finder, Shortcuts {
  goto(url: string, options?: GoOptions): Arrived;
  goBack(options?: GoOptions): Arrived;
  goForward(options?: GoOptions): Arrived;
  reload(options?: GoOptions): Arrived;
  url(): string;
  title(): Promise<string>;
  content(): Promise<string>;
  snapshot(options?: Timeout & SnapshotStyle & SnapshotSize): Promise<string>;
  /** Writes a file, by default in tabwire's home. */
  screenshot(options?: Timeout & { path?: string; fullPage?: boolean; annotate?: boolean }): Promise<Picture>;
  /** Runs in the page. The argument and the result travel as JSON. */
  evaluate(code: string | ((argument: any) => any), argument?: any): Promise<any>;
  $eval(selector: string, code: (element: any, argument: any) => any, argument?: any): Promise<any>;
  $$eval(selector: string, code: (elements: any[], argument: any) => any, argument?: any): Promise<any>;
  dragAndDrop(from: string, to: string, options?: Timeout): Done;
  waitForSelector(selector: string, options?: Timeout & { state?: ElementState }): Promise<Locator>;
  waitForURL(url: TextMatch | ((url: string) => boolean), options?: GoOptions): Promise<void>;
  waitForLoadState(state?: LoadState, options?: Timeout): Promise<void>;
  waitForFunction(code: string | ((argument: any) => any), argument?: any, options?: Timeout): Promise<void>;
  waitForTimeout(ms: number): Promise<void>;
  waitForEvent(event: 'popup', options?: Timeout): Promise<Page>;
  /** Waits up to 10 s for each of these to hold. */
  expectOutcome(outcome: Outcome): Promise<void>;
  /** Until the script ends. The newest route that matches is asked first. help('route') */
  route(url: UrlMatch, handler: RouteHandler, options?: { times?: number }): Promise<void>;
  unroute(url: UrlMatch, handler?: RouteHandler): Promise<void>;
  unrouteAll(): Promise<void>;
  /** Answers a confirm or prompt that one of this page's actions opens. */
  on(event: 'dialog', listener: (dialog: PageDialog) => unknown): void;
  once(event: 'dialog', listener: (dialog: PageDialog) => unknown): void;
  setDefaultTimeout(ms: number): void;
  setViewportSize(size: { width: number; height: number }): Promise<void>;
  keyboard: {
    [name in 'press' | 'down' | 'up' | 'type' | 'insertText']: (keyOrText: string, options?: Timeout) => Done;
  };
  mouse: {
    click(x: number, y: number, options?: Click): Done;
    dblclick(x: number, y: number, options?: Button): Done;
    move(x: number, y: number, options?: Timeout): Done;
    down(options?: Button): Done;
    up(options?: Button): Done;
    wheel(dx: number, dy: number): Done;
  };
  /** For the `tab` option of commands. */
  tabId(): string | undefined;
  context(): BrowserContext;
  close(): Promise<void>;
}

interface Outcome extends Timeout {
  /** The path of the tab's address, in which * is any one part. */
  path?: string;
  /** A request that succeeded since the last step(), as in 'POST /orders/*'. */
  sent?: string;
  /** Text on the page. */
  shows?: string;
  /** A role, such as dialog. */
  opens?: string;
}

type UrlMatch = string | RegExp | ((url: any) => boolean);
type RouteHandler = (route: Route, request: RoutedRequest) => unknown;
type HeaderValues = Record<string, string | undefined>;
type Answer = { status?: number; headers?: HeaderValues; contentType?: string };
type Fulfilment = Answer & { body?: string; json?: any; response?: Fetched };
interface Route {
  request(): RoutedRequest;
  fulfill(options?: Fulfilment): Promise<void>;
  abort(): Promise<void>;
  continue(options?: { url?: string; method?: string; headers?: HeaderValues; postData?: any }): Promise<void>;
  /** Leaves it to the next route that matches. */
  fallback(options?: Timeout): Promise<void>;
  /** For a GET. */
  fetch(): Promise<Fetched>;
}

interface RoutedRequest {
  url(): string;
  method(): string;
  headers(): Record<string, string>;
  postData(): string | null;
  postDataJSON(): any;
  resourceType(): string;
  isNavigationRequest(): boolean;
}

type FetchOptions = Timeout & { method?: string; headers?: Record<string, string>; credentials?: string };
/** What fetch(url) gives. It makes a GET as the user, and takes only the header Accept. */
interface Fetched {
  url: string;
  status: number;
  statusText: string;
  ok: boolean;
  redirected: boolean;
  headers: { get(name: string): string | null; has(name: string): boolean; entries(): [string, any][] };
  /** The file that holds an answer which is not text. */
  path?: string;
  text(): Promise<string>;
  json(): Promise<any>;
}

interface PageDialog {
  type(): string;
  message(): string;
  defaultValue(): string;
  accept(text?: string): Promise<void>;
  dismiss(): Promise<void>;
}

interface BrowserContext {
  /** Opens a background tab, which becomes the session's current one. */
  newPage(): Promise<Page>;
  pages(): Page[];
}
