// What `engine.rs` and QuickJS give these modules.

declare const __host: {
  print(text: string): void;
  /** On a terminal only. */
  showProgress(text: string): void;
  /** The reply comes through the driver's `deliver`. */
  ask(id: number, request: string): void;
  askAndWait(request: string): string;
  commandNames(): string[];
  parametersOf(command: string): string;
  selectorSteps(selector: string): string;
  help(topic: string): string;
  parseUrl(input: string, base: string | undefined): string;
  urlWithPart(href: string, part: string, value: string): string;
  parseQuery(query: string): string[][];
  encodeForQuery(text: string): string;
  /** The values of `--arg`, as a JSON object. */
  args: string;
  /** The value of `--tab`. */
  tab?: string;
  maxMemoryMiB: number;
};

declare const performance: { now(): number };

/** JSON whose shape the registry defines. */
// biome-ignore lint/suspicious/noExplicitAny: the commands check it.
type Json = any;
