/** The binding through which the engine tells the driver what a password field holds. */
declare function agentNodePassword(json: string): void;

/** The engine's entry points, as `main.ts` sets them. */
// eslint-disable-next-line no-var -- only a `var` becomes a property of `globalThis`
declare var agentNode: object;

/** The binding through which it tells what a person has done, while that is watched. */
declare function agentNodeSaw(json: string): void;
