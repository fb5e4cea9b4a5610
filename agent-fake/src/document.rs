//! A page, as plain data.

use std::time::Duration;

/// A page with a title, a text, some controls and at most one table.
#[derive(Clone, Default)]
pub struct Document {
    pub(crate) title: String,
    pub(crate) text: String,
    pub(crate) controls: Vec<Control>,
    /// Its headings, then its rows.
    pub(crate) table: Vec<Vec<String>>,
    pub(crate) redirects_to: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Control {
    pub role: &'static str,
    pub name: String,
    pub on_click: OnClick,
}

#[derive(Clone)]
pub(crate) enum OnClick {
    Nothing,
    Load { url: String },
    Download { name: String, takes: Duration },
}

impl Document {
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// An address that only leads to another.
    pub fn redirect(url: &str) -> Self {
        Self { redirects_to: Some(url.into()), ..Self::default() }
    }

    /// The text that stands around every control.
    #[must_use]
    pub fn text(mut self, text: &str) -> Self {
        self.text = text.into();
        self
    }

    #[must_use]
    pub fn field(self, label: &str) -> Self {
        self.control("textbox", label, OnClick::Nothing)
    }

    #[must_use]
    pub fn button(self, name: &str) -> Self {
        self.control("button", name, OnClick::Nothing)
    }

    #[must_use]
    pub fn link(self, name: &str, url: &str) -> Self {
        self.control("link", name, OnClick::Load { url: url.into() })
    }

    /// A button that gives an empty file, which `takes` that long to come.
    #[must_use]
    pub fn download(self, name: &str, file_name: &str, takes: Duration) -> Self {
        self.control("button", name, OnClick::Download { name: file_name.into(), takes })
    }

    /// Adds a row to the table. The first holds the headings.
    #[must_use]
    pub fn row(mut self, cells: &[&str]) -> Self {
        self.table.push(cells.iter().map(|cell| cell.to_string()).collect());
        self
    }

    fn control(mut self, role: &'static str, name: &str, on_click: OnClick) -> Self {
        self.controls.push(Control { role, name: name.into(), on_click });
        self
    }
}
