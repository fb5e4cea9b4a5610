//! One `[[notify]]`, or one of `[a2a] push_hosts`: where its notices go, and how fast.

use super::chat::post_for;
use super::mail::Mail;
use super::news::News;
use super::posting::{post, post_push};
use super::push::PushHost;
use super::sending::{Attempt, Refusal};
use crate::settings::{NoticeEvent, NotifyKind, NotifySettings};
use crate::{clock::Clock, outbound};
use anyhow::{Context, ensure};
use reqwest::header::CONTENT_TYPE;
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use std::time::Duration;
use url::Url;

const TRY_LIMIT: Duration = Duration::from_secs(20);

enum Way {
    Http { client: reqwest::Client, url: Url, secret: Option<SecretString> },
    Mail(Box<Mail>),
    Push(PushHost),
}

pub struct Channel {
    /// It is the same after a restart, unless the channel leads somewhere else.
    pub(super) id: String,
    pub kind: NotifyKind,
    pub(super) events: Vec<NoticeEvent>,
    is_chinese: bool,
    way: Way,
}

impl Channel {
    pub fn all_of(settings: &[NotifySettings]) -> anyhow::Result<Vec<Self>> {
        let mut channels: Vec<Self> = Vec::new();
        for (number, own) in (1..).zip(settings) {
            let channel = Self::new(own).with_context(|| format!("[[notify]] number {number}"))?;
            // A service counts its rate by robot, so one that is named twice is still one channel.
            match channels.iter_mut().find(|other| other.id == channel.id) {
                Some(same) => same.events.extend(channel.events),
                None => channels.push(channel),
            }
        }
        Ok(channels)
    }

    /// Each host has a queue of its own, so that one which is down holds up no other.
    pub fn for_pushes(hosts: &[String]) -> anyhow::Result<Vec<Self>> {
        let channel = |entry: &String| {
            let id = hex::encode(&Sha256::digest(format!("push {entry}"))[..12]);
            let way = Way::Push(PushHost::new(entry)?);
            Ok(Self { id, kind: NotifyKind::Webhook, events: Vec::new(), is_chinese: false, way })
        };
        std::collections::BTreeSet::from_iter(hosts).into_iter().map(channel).collect()
    }

    pub(super) fn is_for_pushes(&self) -> bool {
        matches!(self.way, Way::Push(_))
    }

    pub(super) fn pushes_to(&self, url: &Url) -> bool {
        matches!(&self.way, Way::Push(host) if host.takes(url))
    }

    fn new(settings: &NotifySettings) -> anyhow::Result<Self> {
        let kind = settings.kind.context("it needs kind: slack, dingtalk, feishu, wecom, email or webhook")?;
        let url = settings.url.clone().context("it needs url")?;
        ensure!(["en", "zh"].iter().any(|known| settings.language.starts_with(known)), "language must be en or zh");
        ensure!(
            !settings.events.contains(&NoticeEvent::Task),
            "task is no event here; an A2A caller names its own address"
        );
        let id = hex::encode(&Sha256::digest(format!("{kind} {url} {:?}", settings.to))[..12]);
        let way = if kind == NotifyKind::Email {
            Way::Mail(Box::new(Mail::new(&url, settings)?))
        } else {
            ensure!(["http", "https"].contains(&url.scheme()), "url must start with http:// or https://");
            let client = outbound::http_client(&url).redirect(reqwest::redirect::Policy::none()).build()?;
            Way::Http { client, url, secret: settings.secret.clone() }
        };
        Ok(Self { id, kind, events: settings.events.clone(), is_chinese: settings.language.starts_with("zh"), way })
    }

    /// The most requests in so many milliseconds. Each time has a margin, since the service counts by its own clock.
    pub(super) fn rates(&self) -> &'static [(usize, u64)] {
        match self.kind {
            NotifyKind::Dingtalk | NotifyKind::Wecom => &[(20, 62_000)],
            NotifyKind::Feishu => &[(5, 1200), (100, 62_000)],
            NotifyKind::Slack => &[(1, 1100)],
            NotifyKind::Email | NotifyKind::Webhook => &[],
        }
    }

    pub(super) async fn send(&self, attempt: &Attempt<'_>) -> Result<(), Refusal> {
        let sending = async {
            match (&self.way, attempt.news) {
                (Way::Push(_), News::Push(push)) => post_push(push).await,
                (Way::Push(_), _) => Err(Refusal::new("it is no push notification", false)),
                (Way::Mail(mail), _) => mail.send(attempt, self.is_chinese).await,
                (Way::Http { client, url, secret }, _) => {
                    self.post(client, url, secret.as_ref().map(ExposeSecret::expose_secret), attempt).await
                }
            }
        };
        tokio::time::timeout(TRY_LIMIT, sending)
            .await
            .unwrap_or_else(|_| Err(Refusal::new("it did not answer in 20 s", true)))
    }

    async fn post(
        &self,
        client: &reqwest::Client,
        url: &Url,
        secret: Option<&str>,
        attempt: &Attempt<'_>,
    ) -> Result<(), Refusal> {
        let made = post_for(self.kind, url, secret, self.is_chinese, attempt);
        let mut request = client.post(made.url).header(CONTENT_TYPE, "application/json; charset=utf-8").body(made.body);
        for (name, value) in made.headers {
            request = request.header(name, value);
        }
        post(request, self.kind).await
    }

    /// Sends a test notice at once, past the queue.
    pub async fn test(&self) -> Result<(), String> {
        let (id, now) = (uuid::Uuid::new_v4().to_string(), Clock::System.now());
        self.send(&Attempt { id: &id, news: &News::Test, made_at: now, now }).await.map_err(|refusal| refusal.why)
    }
}
