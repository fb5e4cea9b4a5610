//! The results of the ops that read a page.

use super::artifact::{Artifact, OneFile};
use super::page::{Done, OnPage};
use crate::driver::Chunk;
use crate::ops;

gives!(ops::Snapshot => OnPage<Chunk>, r#"{"find": "查询"}"#, r#"{"text": "[4] button \"查询\""}"#);
gives!(ops::ExtractText => OnPage<Chunk>, r#"{"selector": "h1"}"#, r#"{"text": "发票查询"}"#);
gives!(ops::Wait => OnPage<Done>, r#"{"text": "Loading", "state": "hidden"}"#, "{}");

gives!(ops::Pdf => OnPage<OneFile>,
    "{}",
    r#"{"artifact": {"artifactId": "n1.5d…", "name": "page.pdf", "mediaType": "application/pdf", "bytes": 20480, "sha256": "8f43…", "path": "…/page.pdf"}}"#);

results! {
    /// A PNG. Its pixel (px, py) shows the viewport's point (x + px / scale, y + py / scale).
    pub struct Screenshot {
        x: f64,
        y: f64,
        scale: f64,
        artifact: Artifact,
    }
    optional {
        /// The picture itself, up to 600 KiB.
        base64: String,
        /// The `top` of the next part, if the picture was cut.
        next: u32,
    }
}
gives!(ops::Screenshot => OnPage<Screenshot>,
    r#"{"maxWidth": 640}"#,
    r#"{"x": 0.0, "y": 0.0, "scale": 0.5, "artifact": {"artifactId": "n1.5d…", "name": "screenshot.png", "mediaType": "image/png", "bytes": 9120, "sha256": "8f43…", "path": "…/screenshot.png"}, "base64": "iVBOR…"}"#);
