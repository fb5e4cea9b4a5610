//! The results of the ops on tables.

use super::artifact::{Artifact, OneFile};
use super::page::OnPage;
use crate::Object;
use crate::driver::Sign;
use crate::ops::{self, Proof};

results! {
    pub struct TableRead {
        headers: Vec<String>,
        row_count: u64,
        pages: u64,
        /// Whether these are all of the table's rows.
        complete: bool,
        /// What shows that they are.
        #[serde(default)]
        proof: Vec<Proof>,
        /// The file, which always holds all the rows that were read.
        artifact: Artifact,
    }
    optional {
        /// The rows, while they have up to 256 KiB.
        rows: Vec<Vec<String>>,
        /// The number of rows that the page or the caller stated.
        total: u64,
        /// How many cells have `[secret]` or `[masked]` in place of what the page shows, if any do.
        redacted_cells: u64,
    }
    lists {
        /// Rows that sum up others.
        totals: Vec<String>,
        /// Rows that are one cell across the whole table.
        notes: String,
        /// What speaks against the rows being all there.
        signs: Sign,
    }
}
gives!(ops::ExtractTable => OnPage<TableRead>,
    r#"{"next": "auto", "format": "csv"}"#,
    r#"{"headers": ["No", "金额"], "rowCount": 2, "pages": 1, "complete": true, "proof": ["total", "alone"], "artifact": {"artifactId": "n1.5d…", "name": "table.csv", "mediaType": "text/csv", "bytes": 36, "sha256": "8f43…", "path": "…/table.csv"}, "rows": [["001", "12.50"], ["002", "-3.00"]], "total": 2}"#);
gives!(ops::ExtractList => OnPage<TableRead>,
    r#"{"selector": ".card", "fields": {"No": {"selector": "h3"}, "Link": {"selector": "a", "attribute": "href"}}}"#,
    r#"{"headers": ["No", "Link"], "rowCount": 1, "pages": 1, "complete": true, "proof": ["alone"], "artifact": {"artifactId": "n1.5d…", "name": "table.json", "mediaType": "application/json", "bytes": 58, "sha256": "8f43…", "path": "…/table.json"}, "rows": [["001", "/invoices/1"]]}"#);

results! {
    pub struct TableFile {
        headers: Vec<String>,
        rows: Vec<Vec<String>>,
        /// Each row as an object from heading to text.
        records: Vec<Object>,
    }
    lists {
        /// A last row that sums up the others. It is not among the rows.
        totals: Vec<String>,
    }
}
gives!(ops::ReadTable => TableFile,
    r#"{"artifactId": "n1.5d…"}"#,
    r#"{"headers": ["No", "金额"], "rows": [["001", "12.50"]], "records": [{"No": "001", "金额": "12.50"}]}"#);
gives!(ops::WriteTable => OneFile,
    r#"{"records": [{"No": "001", "金额": "12.50"}], "format": "csv"}"#,
    r#"{"artifact": {"artifactId": "n1.5d…", "name": "table.csv", "mediaType": "text/csv", "bytes": 25, "sha256": "8f43…", "path": "…/table.csv"}}"#);
