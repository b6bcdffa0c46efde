import type { PageEvent } from '../extension/browser/page-events.js';
import type { AccountEvent, Ops } from '../extension/generated/contract.js';
import type { ops } from '../extension/ops/index.js';

type KeyOfAny<Union> = Union extends unknown ? keyof Union : never;
type FieldOf<Union, Key> = Union extends unknown ? (Key extends keyof Union ? Union[Key] : never) : never;
type IsAny<Type> = 0 extends 1 & Type ? true : false;
type IsOpen<Type> =
  Type extends Record<string, infer Value> ? (string extends keyof Type ? IsAny<Value> : false) : false;
/** The paths of the fields that `Used` has and `Declared` lacks, at any depth. */
type Strays<Used, Declared, Path extends string> = true extends IsAny<Declared> | IsOpen<Declared>
  ? never
  : true extends IsAny<Used>
    ? `${Path} is any`
    : Used extends readonly (infer Item)[]
      ? Strays<Item, FieldOf<Declared, number>, `${Path}[]`>
      : Used extends object
        ? {
            [Key in keyof Used & string]: StrayField<Used[Key], Declared, Key, Path>;
          }[keyof Used & string]
        : never;
type StrayField<Value, Declared, Key extends string, Path extends string> = [Value] extends [undefined]
  ? never
  : Key extends KeyOfAny<Declared>
    ? Strays<Value, FieldOf<Declared, Key>, `${Path}.${Key}`>
    : `${Path}.${Key}`;
type Run<Name extends keyof Ops> = (typeof ops)[Name]['run'];
type AllStrays = {
  [Name in keyof Ops]:
    | Strays<FieldOf<Parameters<Run<Name>>, '1'>, Ops[Name]['params'], `${Name}: params`>
    | Strays<Awaited<ReturnType<Run<Name>>>, Ops[Name]['result'], `${Name}: result`>;
}[keyof Ops];
/** An error here lists the fields that the extension uses and the contract does not have. */
export declare const strayFields: Record<AllStrays | Strays<PageEvent, AccountEvent, 'event'>, never>;
/** The check itself finds a renamed optional field, at any depth. */
export declare const found: Strays<
  {
    list: {
      kept: 1;
      old?: 1;
    }[];
  },
  {
    list: {
      kept: 1;
      new?: 1;
    }[];
  },
  ''
>;
