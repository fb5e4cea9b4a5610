import type { Layout } from "../tables/listing.ts";

/** How to know a library's grid, and where its parts are. It is needed only where the general readers fail. */
export interface Adapter extends Layout {
  /** Selects the element around one whole grid. The other selectors count from there. */
  root: string;
}
