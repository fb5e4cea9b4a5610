import type { Adapter } from "./adapter.ts";
import { OLD_AG_GRID } from "./ag-grid.ts";

export const ADAPTERS: Adapter[] = [OLD_AG_GRID];
