//! `wait`, and the conditions that it shares with a gate's `until`.

use super::context::{PageContext, PageOp};
use agent_spi::browser::Browser;
use agent_spi::ops::{self, Until, Visibility};
use agent_spi::results::Done;
use agent_spi::{ErrorCode, Result, Target};
use percent_encoding::percent_decode_str;
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

/// A page that does not answer has not shown what was waited for.
const LOOK_LIMIT: Duration = Duration::from_secs(5);
const LIFE_CHECK: Duration = Duration::from_millis(200);

/// Whether `part` is in the host, path and fragment of `url`. A sign-on page carries its goal in its query.
pub fn url_matches(url: &str, part: &str) -> bool {
    let Ok(mut url) = url::Url::parse(url) else { return false };
    url.set_query(None);
    let route = url.fragment().map(|fragment| fragment.split('?').next().unwrap_or_default().to_owned());
    url.set_fragment(route.as_deref());
    let _ = url.set_username("").and(url.set_password(None));
    let whole = if part.contains("://") { url.as_str() } else { &url[url::Position::BeforeHost..] };
    whole.contains(part) || percent_decode_str(whole).decode_utf8_lossy().contains(part)
}

enum Condition<'a> {
    Url(&'a str),
    Shown(&'a Target),
    Hidden(&'a Target),
}

impl Condition<'_> {
    async fn holds(&self, browser: &dyn Browser) -> Result<bool> {
        match self {
            Self::Url(part) => Ok(url_matches(&browser.page().await.url, part)),
            Self::Shown(target) => browser.is_visible(target).await,
            Self::Hidden(target) => Ok(!browser.is_visible(target).await?),
        }
    }
}

/// Whether a caller's condition holds right now.
pub async fn holds_now(browser: &dyn Browser, given: &ops::Condition) -> Result<bool> {
    let condition = match (&given.url, given.state) {
        (Some(part), _) => Condition::Url(part),
        (None, Visibility::Hidden) => Condition::Hidden(&given.target),
        (None, _) => Condition::Shown(&given.target),
    };
    condition.holds(browser).await
}

/// Whether a gate's `until` holds by `end`.
pub async fn until_holds(browser: &dyn Browser, until: &Until, end: Instant) -> Result<bool> {
    let condition = until.url.as_deref().map_or(Condition::Shown(&until.target), Condition::Url);
    let looking = async {
        loop {
            let holds = match condition.holds(browser).await {
                // The person may be about to answer it.
                Err(error) if error.code == ErrorCode::DialogOpen => false,
                holds => holds?,
            };
            if holds || Instant::now() >= end {
                return Ok(holds);
            }
            browser.changed(end - Instant::now()).await;
        }
    };
    timeout_at(end + LOOK_LIMIT, looking).await.unwrap_or(Ok(false))
}

async fn wait_for(page: &PageContext<'_>, condition: Condition<'_>, most: Duration) -> Result<()> {
    let began = Instant::now();
    let end = Instant::from(page.progress().within(most));
    while !condition.holds(page.browser).await? {
        if Instant::now() >= end {
            let (code, what) = match condition {
                Condition::Url(part) => (ErrorCode::Timeout, format!("a URL with {part:.200?}")),
                Condition::Shown(target) => (ErrorCode::ElementNotFound, format!("{target} to be visible")),
                Condition::Hidden(target) => (ErrorCode::Timeout, format!("{target} to be hidden")),
            };
            let waited = began.elapsed().as_millis();
            return Err(
                code.because(format!("waited {waited} ms for {what}; raise waitMs and timeoutMs, or take a snapshot"))
            );
        }
        page.browser.changed(end - Instant::now()).await;
        // It fails once the browser has died.
        page.session.browser()?;
    }
    Ok(())
}

/// Fails soon after the browser has died: the page that the caller waits for is gone.
async fn let_time_pass(page: &PageContext<'_>, time: Duration) -> Result<()> {
    let began = Instant::now();
    while let Some(left) = time.checked_sub(began.elapsed()).filter(|left| !left.is_zero()) {
        tokio::time::sleep(left.min(LIFE_CHECK)).await;
        page.session.browser()?;
    }
    Ok(())
}

impl PageOp for ops::Wait {
    type Own = Done;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Done> {
        // A ref would mean nothing on a later visit.
        if self.target.reference.is_some() {
            page.step.leave_out();
        }
        let most = self.target.wait();
        if let Some(ms) = self.ms {
            page.progress().waiting_for(format!("{ms} ms to pass"));
            let_time_pass(page, Duration::from_millis(ms)).await?;
        } else if let Some(part) = &self.url {
            wait_for(page, Condition::Url(part), most).await?;
            page.browser.settle(page.progress()).await;
        } else if self.state == Visibility::Visible {
            wait_for(page, Condition::Shown(&self.target), most).await?;
        } else {
            wait_for(page, Condition::Hidden(&self.target), most).await?;
        }
        Ok(Done::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_condition_never_sees_the_query() {
        assert!(url_matches("https://a.test:8443/home#/list", "a.test:8443/home#/list"));
        assert!(
            url_matches("https://a.test/%E5%8F%91%E7%A5%A8", "/发票")
                && url_matches("https://a.test/x", "https://a.test")
        );
        for url in [
            "https://sso.test/?next=a.test/home",
            "https://sso.test/#/in?next=a.test/home",
            "https://a.test%2Fhome@sso.test/",
        ] {
            assert!(!url_matches(url, "a.test/home"), "{url}");
        }
    }
}
