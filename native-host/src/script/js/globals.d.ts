/** On the tab that is current at its first use. With no tab, `goto` opens one. */
declare const page: Page;
declare const context: BrowserContext;
/** Lasts from run to run until the session closes. It holds what JSON can, up to 1 MiB. */
// biome-ignore lint/suspicious/noExplicitAny: it is the script's own.
declare var state: Record<string, any>;
/** Prints an overview, or the details of a command, of `page` or of `locator`. */
declare function help(topic?: string): void;
declare function sleep(ms: number): Promise<void>;
/** The values of `--arg NAME=VALUE`. */
declare const args: Readonly<Record<string, string>>;
/** Stops the script unless all of these were given. */
declare function requireArgs(...names: string[]): void;
/** Names the work that follows, for the error if it fails. */
declare function step(number: number, description: string): void;
