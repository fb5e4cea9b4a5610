//! `download`: clicks, and waits for the file that follows.

use super::context::{PageContext, PageOp};
use super::file_kinds::is_of_kind;
use crate::{blocking, session::collect_downloads, store::named};
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Click, Collect, Purpose};
use agent_spi::results::{Artifact, OneFile};
use agent_spi::{Error, ErrorCode, Result, Target, ops};
use serde_json::json;
use std::{path::Path, time::Duration};
use tokio::time::Instant;

const POLL: Duration = Duration::from_millis(20);
/// Looking through the pages costs more than looking at the downloads.
const LOOK_PAUSE: Duration = Duration::from_millis(150);
/// Words in the host or path of a login page.
const LOGIN_WORDS: [&str; 8] = ["login", "logon", "signin", "sign-in", "sign_in", "/sso", "/cas/", "/authorize"];

/// The click that was to bring the file.
struct Clicked {
    /// How many downloads had begun before it. None of those is the one that was asked for.
    earlier: usize,
    /// The document that it was made in.
    document: String,
    /// The page asked for a password before it, so one that does afterwards proves nothing.
    showed_login: bool,
    tabs: usize,
}

/// How the awaited file stands.
enum Coming {
    NotBegun,
    Begun { name: String },
    Ended(Result<Artifact>),
}

impl PageOp for ops::Download {
    type Own = OneFile;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<OneFile> {
        let clicked = match self.target.given() {
            Some(target) => Some(click(page, target).await?),
            None => None,
        };
        let collect = match &clicked {
            Some((click, _)) => click.ask_for_part(Collect::new()).await?,
            None => page.permit(Collect::new()).await?,
        };
        collect.clear().await?;
        let artifact = wait_for_file(page, &collect, clicked.map(|(_, clicked)| clicked)).await?;
        check_kind(&artifact, self.expect)?;
        let Some(stem) = &self.file_name else { return Ok(OneFile::default().artifact(artifact)) };
        Ok(OneFile::default().artifact(rename(page, &artifact, stem)?))
    }
}

/// The file is kept under the site's own name, so that the caller can see what came instead.
fn check_kind(artifact: &Artifact, expected: Option<ops::FileKind>) -> Result<()> {
    let Some(kind) = expected else { return Ok(()) };
    if blocking::in_place(|| is_of_kind(Path::new(&artifact.path), kind))? {
        return Ok(());
    }
    let message = format!(
        "the download {:?} is no {} file; it may be an error message or the login page",
        artifact.name,
        json!(kind)
    );
    Err(ErrorCode::Incomplete.because(message).showing(&OneFile::default().artifact(artifact.clone())))
}

/// Gives the file the caller's name, with the site's ending.
fn rename(page: &mut PageContext<'_>, artifact: &Artifact, stem: &str) -> Result<Artifact> {
    let ending = artifact.name.rfind('.').map_or("", |at| &artifact.name[at..]);
    let (artifacts, session) = (&page.services.artifacts, page.session);
    let (id, name) = (artifact.artifact_id.clone(), named(stem, "", ending));
    let kept = blocking::in_place(|| {
        artifacts.adopt_as(id, &session.owner().id, session.id(), &name, Path::new(&artifact.path))
    })?;
    let renamed = artifacts.view(&kept);
    for download in &mut page.turn.workspace().downloads {
        if download.outcome.as_ref().is_some_and(|outcome| outcome.as_ref() == Ok(artifact)) {
            download.outcome = Some(Ok(renamed.clone()));
        }
    }
    Ok(renamed)
}

async fn click<'a>(page: &mut PageContext<'a>, target: &Target) -> Result<(Permit<'a, Click>, Clicked)> {
    let element = page.aim(target).await?;
    let permit = page.permit(Click::new(element, ops::Button::Left, 1, Purpose::GetFile)).await?;
    let clicked = Clicked {
        earlier: page.browser.downloads().len(),
        document: page.browser.page().await.document,
        showed_login: shows_password_field(page).await?,
        tabs: page.browser.tabs().await.len(),
    };
    page.browser.click(permit.clone()).await?;
    Ok((permit, clicked))
}

async fn wait_for_file(
    page: &mut PageContext<'_>,
    collect: &Permit<'_, Collect>,
    clicked: Option<Clicked>,
) -> Result<Artifact> {
    let end = Instant::from(page.progress().within(Duration::MAX));
    let mut next_look = Instant::now();
    loop {
        let begun = match claim_next(page, clicked.as_ref().map_or(0, |clicked| clicked.earlier)) {
            Coming::Ended(outcome) => {
                settle_late_download(page, clicked.as_ref());
                return outcome;
            }
            Coming::Begun { name } => Some(name),
            Coming::NotBegun => None,
        };
        check_nothing_is_in_the_way(page)?;
        if begun.is_none() && Instant::now() >= next_look {
            let known = page.browser.downloads().len();
            page.browser.collect(collect).await?;
            if let Some(clicked) = clicked.as_ref().filter(|_| page.browser.downloads().len() == known) {
                check_no_error_page(page, clicked).await?;
                check_no_login_page(page, clicked).await?;
            }
            next_look = Instant::now() + LOOK_PAUSE;
        }
        if Instant::now() >= end {
            return Err(give_up(page, clicked, begun));
        }
        page.session.browser()?.changed(POLL).await;
    }
}

/// Looks at the first download after the `earlier` ones that no op has returned, and claims it if it has ended.
fn claim_next(page: &mut PageContext<'_>, earlier: usize) -> Coming {
    collect_downloads(page.turn, page.browser, &page.services.artifacts);
    let mut later = page.turn.workspace().downloads.iter_mut().skip(earlier);
    let Some(download) = later.find(|download| !download.claimed) else { return Coming::NotBegun };
    let Some(outcome) = download.outcome.clone() else { return Coming::Begun { name: download.name.clone() } };
    download.claimed = true;
    Coming::Ended(outcome)
}

/// A file has come. It is, or may be, the one that an earlier `download` gave up on.
fn settle_late_download(page: &mut PageContext<'_>, clicked: Option<&Clicked>) {
    let late = &mut page.turn.workspace().late_download;
    match clicked {
        None => *late = None,
        Some(clicked) if late.as_ref() == Some(&clicked.document) => {
            page.warn("an earlier download on this page timed out, and this file may be that one");
        }
        Some(_) => {}
    }
}

fn check_nothing_is_in_the_way(page: &PageContext<'_>) -> Result<()> {
    if let Some(dialog) = page.browser.dialog() {
        let message =
            format!("a dialog is open: {:.300?}; answer it, then call download with no target", dialog.message);
        return Err(ErrorCode::DialogOpen.because(message));
    }
    page.session.egress().take_refused_page().map_or(Ok(()), Err)
}

async fn check_no_error_page(page: &PageContext<'_>, clicked: &Clicked) -> Result<()> {
    let now = page.browser.page().await;
    let Some(failure) = now.failure.filter(|_| now.document != clicked.document) else { return Ok(()) };
    let message = format!("the click led to an error page in place of a file: {failure} at {}", now.url);
    Err(ErrorCode::NavigationFailed.because(message).not_retryable())
}

async fn shows_password_field(page: &PageContext<'_>) -> Result<bool> {
    let mut field = Target::default();
    field.selector = Some("input[type=password]".into());
    page.browser.is_visible(&field).await
}

fn is_login_address(url: &str) -> bool {
    let address = url.split('?').next().unwrap_or_default().to_lowercase();
    LOGIN_WORDS.iter().any(|word| address.contains(word))
}

async fn check_no_login_page(page: &PageContext<'_>, clicked: &Clicked) -> Result<()> {
    let now = page.browser.page().await;
    let is_new = now.document != clicked.document;
    let new_tabs = page.browser.tabs().await.into_iter().skip(clicked.tabs).map(|tab| tab.url);
    let mut login = new_tabs.chain(is_new.then(|| now.url.clone())).find(|url| is_login_address(url));
    if (is_new || !clicked.showed_login) && shows_password_field(page).await? {
        login = Some(now.url);
    }
    let Some(url) = login else { return Ok(()) };
    let message = format!(
        "the click led to a login in place of a file, at {url}; the login has probably ended, so log in, and download again"
    );
    Err(ErrorCode::NavigationFailed.because(message).not_retryable())
}

fn give_up(page: &mut PageContext<'_>, clicked: Option<Clicked>, begun: Option<String>) -> Error {
    let what = begun.as_ref().map_or("no download began".into(), |name| format!("the download {name:?} did not end"));
    let error = ErrorCode::Timeout.because(format!("{what} within timeoutMs; download with no target goes on waiting"));
    let Some(clicked) = clicked else { return error };
    if begun.is_none() {
        page.turn.workspace().late_download = Some(clicked.document);
    }
    error.not_retryable()
}
