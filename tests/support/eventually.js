import { setTimeout as sleep } from 'node:timers/promises';

/** Asks `probe` until it gives something truthy without throwing, and returns that. */
export async function eventually(probe, what = String(probe), ms = 20_000) {
  const deadline = Date.now() + ms;
  let cause;
  do {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(25);
  } while (Date.now() < deadline);
  throw new Error(`gave up waiting for ${what}`, { cause });
}
