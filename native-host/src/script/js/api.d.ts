/** A command's `data`. As a string, and in `console.log`, it is the text that the command prints. */
type Reply<Data> = Promise<Data>;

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
}
