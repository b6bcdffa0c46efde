// @generated from wasm-core by `cargo xtask wasm`. Do not edit.
/* tslint:disable */
/* eslint-disable */

export class ParsedPage {
    free(): void;
    [Symbol.dispose](): void;
    constructor(frames: string, facts: Uint8Array | number[]);
    /**
     * Nothing where the facts keep an element that this page lacks. One that `is_passing` serves only for its own `next`.
     */
    next(frames: string, facts: Uint8Array | number[], is_passing: boolean): ParsedPage | undefined;
}

/**
 * One session's refs, and the questions whose answers may add to them.
 */
export class Reader {
    free(): void;
    [Symbol.dispose](): void;
    ask(page: ParsedPage, earlier: ParsedPage, request: string): string;
    /**
     * The style of the snapshot that made a fold, or null for a ref that is none.
     */
    foldStyle(number: number): string;
    forgetDocument(doc: number): void;
    static fromBytes(bytes: Uint8Array | number[]): Reader | undefined;
    constructor(first_ref: number);
    toBytes(): Uint8Array;
    watch(number: number): string;
    readonly nextRef: number;
}

export function __wbg_reset_state(): void;

export function badTarget(target: string, fault: string): any;

/**
 * Outlines each box and writes its ref at the top left corner.
 */
export function drawLabels(canvas: OffscreenCanvas, labels: string): void;

export function keyForCharacter(character: string): string;

export function keyNamed(name: string, is_mac: boolean): string;

export function memoryBytes(): number;

export function parseChord(chord: string, is_mac: boolean): string;

export function parseTarget(target: string): string;

export function refNumber(target: string): number | undefined;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_parsedpage_free: (a: number, b: number) => void;
    readonly __wbg_reader_free: (a: number, b: number) => void;
    readonly badTarget: (a: number, b: number, c: number, d: number) => any;
    readonly drawLabels: (a: any, b: number, c: number) => [number, number];
    readonly keyForCharacter: (a: number, b: number) => [number, number];
    readonly keyNamed: (a: number, b: number, c: number) => [number, number, number, number];
    readonly memoryBytes: () => number;
    readonly parseChord: (a: number, b: number, c: number) => [number, number, number, number];
    readonly parseTarget: (a: number, b: number) => [number, number, number, number];
    readonly parsedpage_new: (a: number, b: number, c: number, d: number) => [number, number, number];
    readonly parsedpage_next: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number, number];
    readonly reader_ask: (a: number, b: number, c: number, d: number, e: number) => [number, number, number, number];
    readonly reader_foldStyle: (a: number, b: number) => [number, number];
    readonly reader_forgetDocument: (a: number, b: number) => void;
    readonly reader_fromBytes: (a: number, b: number) => number;
    readonly reader_new: (a: number) => number;
    readonly reader_nextRef: (a: number) => number;
    readonly reader_toBytes: (a: number) => [number, number];
    readonly reader_watch: (a: number, b: number) => [number, number];
    readonly refNumber: (a: number, b: number) => [number, number];
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
