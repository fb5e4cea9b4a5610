/** The binding through which the helper tells the driver what a password field holds. */
declare function agentNodePassword(json: string): void;
/** The helper's entry points. */
declare var agentNode: object;
