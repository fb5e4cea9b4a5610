//! What can be read from any op's result, by code that follows requests without knowing their ops.

use super::artifact::Artifact;
use super::gate::Gate;
use super::page::{DownloadReport, PageReport};
use super::run::{Run, RunFile};
use serde::Deserialize;
use serde_json::Value;

/// The parts that many results have in common. A result that lacks one leaves it empty.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Summary {
    pub session_id: Option<String>,
    pub artifact: Option<Artifact>,
    /// Of a table.
    pub complete: Option<bool>,
    /// Set if the result is a run.
    #[serde(skip)]
    pub run: Option<Run>,
    /// Set if the result is a gate, or a run that is at one.
    #[serde(skip)]
    pub gate: Option<Gate>,
    #[serde(skip)]
    pub report: PageReport,
}

impl Summary {
    pub fn of(result: &Value) -> Self {
        let mut summary = Self::deserialize(result).unwrap_or_default();
        summary.report = PageReport::deserialize(result).unwrap_or_default();
        summary.run = Run::deserialize(result).ok();
        summary.gate = match &summary.run {
            Some(run) => run.gate.clone(),
            None => Gate::deserialize(result).ok(),
        };
        summary
    }

    /// Its gate, if a person has yet to answer there.
    pub fn pending_gate(&self) -> Option<&Gate> {
        self.gate.as_ref().filter(|gate| gate.waiting_for_user)
    }

    /// Each finished file that it names, once.
    pub fn files(&self) -> Vec<RunFile> {
        let mut files = Vec::new();
        files.extend(self.artifact.clone().map(|artifact| RunFile::default().artifact(artifact)));
        files.extend(self.run.iter().flat_map(|run| run.artifacts.clone()));
        for download in &self.report.downloads {
            let DownloadReport::Completed(artifact) = download else { continue };
            if !files.iter().any(|file| file.artifact.artifact_id == artifact.artifact_id) {
                files.push(RunFile::default().artifact(artifact.clone()).state("completed".to_owned()));
            }
        }
        files
    }
}

/// A result, with its long parts taken out to be shown on their own.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Separated {
    /// The page's text, or what a chosen option reads.
    pub text: Option<String>,
    /// The bytes of a picture or a file.
    pub base64: Option<String>,
    pub rest: Value,
}

impl Separated {
    pub fn of(mut result: Value) -> Self {
        let mut take = |key: &str| {
            let part = result.as_object_mut()?.shift_remove(key)?;
            Some(part.as_str().map_or_else(|| part.to_string(), str::to_owned))
        };
        let text = take("text");
        let base64 = take("base64");
        Self { text, base64, rest: result }
    }

    /// A result less the bytes of its picture or file.
    pub fn without_bytes(mut result: Value) -> Value {
        if let Some(fields) = result.as_object_mut() {
            fields.shift_remove("base64");
        }
        result
    }

    /// Drops the labels of a gate's buttons, which mean nothing to a model.
    #[must_use]
    pub fn for_a_model(mut self) -> Self {
        if let Some(fields) = self.rest.as_object_mut() {
            fields.shift_remove("options");
        }
        self
    }
}
