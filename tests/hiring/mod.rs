//! The ways in for models and other programs, and the traces that go out.

mod a2a;
mod mcp;
mod openapi;
mod planner;
mod telemetry;

const TABLE: &str = include_str!("../pages/hiring/table.html");
const PAYMENTS: &str = include_str!("../pages/hiring/payments.html");
