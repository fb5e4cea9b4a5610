//! Redacts a table's cells, and counts those that it has changed.

use crate::policy::{Redaction, Redactor};

pub struct CellRedactor {
    redactors: [Redactor; 2],
    changed: u64,
    /// Those that held a secret. The others were changed only by the operator's masks.
    with_secret: u64,
}

impl CellRedactor {
    pub fn new(redactors: [Redactor; 2]) -> Self {
        Self { redactors, changed: 0, with_secret: 0 }
    }

    pub fn redact(&mut self, cells: &mut [String]) {
        for cell in cells {
            let [of_node, of_session] = &self.redactors;
            let redaction = of_node.cell(cell).max(of_session.cell(cell));
            self.changed += u64::from(redaction != Redaction::Nothing);
            self.with_secret += u64::from(redaction == Redaction::Secret);
        }
    }

    pub fn changed(&self) -> u64 {
        self.changed
    }

    pub fn with_secret(&self) -> u64 {
        self.with_secret
    }
}
