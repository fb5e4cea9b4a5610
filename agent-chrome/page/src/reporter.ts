// The only script that runs in the page's own world. It does what the engine cannot from its isolated one.

import { offerFilePickers } from "./own-world/file-pickers.ts";
import { catchPrinting } from "./own-world/printing.ts";
import { reportTimers } from "./own-world/timers.ts";

reportTimers();
catchPrinting();
offerFilePickers();
