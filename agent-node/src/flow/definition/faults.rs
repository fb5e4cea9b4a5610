//! What is wrong with a flow, and where.

use agent_spi::results::{Fault, FlowChecked};
use agent_spi::{Error, ErrorCode, Result};

const MAX_FAULTS: usize = 200;

#[derive(Default)]
pub struct Faults {
    found: Vec<(String, Error)>,
    warnings: Vec<String>,
}

/// The numbers in a place, by which places come in the order of the flow.
fn order_of(place: &str) -> Vec<usize> {
    let parts = place.split('.').map(|part| (part.starts_with("else"), part.split(['[', ']']).nth(1)));
    parts
        .flat_map(|(is_else, number)| [usize::from(is_else), number.and_then(|n| n.parse().ok()).unwrap_or(0)])
        .collect()
}

impl Faults {
    pub fn add(&mut self, place: &str, message: impl Into<String>) {
        self.add_error(place, ErrorCode::InvalidParams.because(message));
    }

    pub fn add_error(&mut self, place: &str, error: Error) {
        let is_told = self.found.iter().any(|(at, told)| at == place && told.message == error.message);
        if !is_told && self.found.len() < MAX_FAULTS {
            self.found.push((place.into(), error));
        }
    }

    pub fn warn(&mut self, place: &str, message: &str) {
        self.warnings.push(format!("{place}: {message}"));
    }

    pub fn into_report(mut self) -> FlowChecked {
        self.found.sort_by_key(|(place, _)| (place.starts_with("steps"), order_of(place)));
        let as_fault = |(place, error): (String, Error)| Fault::default().place(place).message(error.message);
        let faults: Vec<_> = self.found.into_iter().map(as_fault).collect();
        FlowChecked::default().valid(faults.is_empty()).faults(faults).warnings(self.warnings)
    }

    /// The warnings of a flow that can run. Otherwise an error with every fault, and with the code of the first.
    pub fn into_outcome(self) -> Result<Vec<String>> {
        let first = self.found.iter().min_by_key(|(place, _)| order_of(place));
        let Some(code) = first.map(|(_, error)| error.code) else { return Ok(self.warnings) };
        let report = self.into_report();
        let lines: Vec<_> = report.faults.iter().map(|fault| format!("{}: {}", fault.place, fault.message)).collect();
        Err(code.because(lines.join("\n")).showing(&report))
    }
}
