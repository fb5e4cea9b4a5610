//! A notice as plain-text mail.

use super::sending::{Attempt, Refusal};
use crate::{policy::Place, settings::NotifySettings};
use anyhow::{Context, ensure};
use lettre::message::{Mailbox, header::ContentType};
use lettre::transport::smtp::authentication::Credentials;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use secrecy::ExposeSecret;
use url::Url;

const MAX_BYTES: usize = 20_000;

pub struct Mail {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
    to: Vec<Mailbox>,
}

/// A password leaves this machine only under TLS, unless the URL itself says otherwise.
fn with_tls(url: &Url, has_login: bool) -> Url {
    let place = Place::new(url.host_str().unwrap_or_default(), 0);
    let is_loopback = url.host_str() == Some("localhost")
        || place.and_then(|place| place.address()).is_some_and(|address| address.is_loopback());
    let mut url = url.clone();
    if url.scheme() == "smtp" && url.query().is_none() && !is_loopback {
        url.set_query(Some(if has_login { "tls=required" } else { "tls=opportunistic" }));
    }
    url
}

impl Mail {
    pub fn new(url: &Url, settings: &NotifySettings) -> anyhow::Result<Self> {
        let address = |text: &String| text.parse::<Mailbox>().with_context(|| format!("{text:?} is no mail address"));
        let from = address(settings.from.as_ref().context("mail needs from")?)?;
        let to = settings.to.iter().map(address).collect::<anyhow::Result<Vec<_>>>()?;
        ensure!(!to.is_empty(), "mail needs to");
        let url = with_tls(url, settings.secret.is_some() || url.password().is_some());
        let mut transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(url.as_str())
            .context("url must be smtp://HOST:PORT or smtps://HOST:PORT")?;
        if let Some(password) = &settings.secret {
            let user = settings.user.clone().unwrap_or_else(|| from.email.to_string());
            transport = transport.credentials(Credentials::new(user, password.expose_secret().into()));
        }
        Ok(Self { transport: transport.build(), from, to })
    }

    pub async fn send(&self, attempt: &Attempt<'_>, is_chinese: bool) -> Result<(), Refusal> {
        let words = attempt.news.words(is_chinese);
        let mut message = Message::builder().from(self.from.clone()).subject(format!("{:.150}", words.title));
        for to in &self.to {
            message = message.to(to.clone());
        }
        let message = message
            .message_id(Some(format!("<{}@{}>", attempt.id, self.from.email.domain())))
            .header(ContentType::TEXT_PLAIN);
        let message = message.body(words.text(MAX_BYTES, String::from)).map_err(|cause| Refusal::new(cause, false))?;
        self.transport.send(message).await.map(drop).map_err(|cause| Refusal::new(&cause, !cause.is_permanent()))
    }
}
