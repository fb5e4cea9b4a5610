//! All that lies behind the doors, tested with a fake driver on a stopped clock. No test here waits in real time.

mod approvals;
mod flows;
mod gates;
mod harness;
mod loops;
mod repeats;
mod runs;
mod schedules;
mod stored_flows;
mod timelines;
