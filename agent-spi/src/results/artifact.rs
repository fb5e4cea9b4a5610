//! Files, and the results of the ops that read and store them.

use crate::ops;

results! {
    /// A file that the node keeps.
    pub struct Artifact {
        artifact_id: String,
        name: String,
        media_type: String,
        bytes: u64,
        sha256: String,
        /// Where it lies on its node.
        path: String,
    }

    pub struct OneFile {
        artifact: Artifact,
    }

    pub struct FilePiece {
        artifact: Artifact,
        /// The bytes from `offset` on.
        base64: String,
    }
    optional {
        /// The `offset` of the next piece, while there is one.
        next: u64,
    }
}

gives!(ops::ArtifactGet => FilePiece,
    r#"{"artifactId": "n1.5d…"}"#,
    r#"{"artifact": {"artifactId": "n1.5d…", "name": "a.txt", "mediaType": "text/plain", "bytes": 2, "sha256": "8f43…", "path": "…/a.txt"}, "base64": "aGk="}"#);

gives!(ops::ArtifactPut => OneFile,
    r#"{"name": "a.txt", "base64": "aGk="}"#,
    r#"{"artifact": {"artifactId": "n1.5d…", "name": "a.txt", "mediaType": "text/plain", "bytes": 2, "sha256": "8f43…", "path": "…/a.txt"}}"#);

results! {
    pub struct FileDeleted {
        artifact_id: String,
        deleted: bool,
    }
}
gives!(ops::ArtifactDelete => FileDeleted, r#"{"artifactId": "n1.5d…"}"#, r#"{"artifactId": "n1.5d…", "deleted": true}"#);
