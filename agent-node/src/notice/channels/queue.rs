//! The notices that have not been delivered yet, and those that never were.

use super::channel::Channel;
use super::news::News;
use super::push::Push;
use crate::clock::{Clock, DAY_MS};
use crate::policy::{Caller, Policy};
use crate::settings::{NoticeEvent, NotifyKind};
use crate::signals::Changes;
use crate::store::{Batch, Filter, Index, Need, Record, Sealed, Store};
use agent_spi::Result;
use agent_spi::results::UndeliveredNotice;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::sync::Arc;

const MAX_WAITING: usize = 1000;
const MAX_GIVEN_UP: usize = 200;
const MAX_SHOWN: usize = 20;
const SHOWN_FOR_MS: u64 = 7 * DAY_MS;
/// The reference of those that a service has not taken.
const TROUBLED: &str = "troubled";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NoticeRecord {
    pub key: String,
    pub id: String,
    pub channel: String,
    pub kind: NotifyKind,
    pub event: NoticeEvent,
    pub owner: String,
    /// It holds a link, which is as good as a password.
    pub news: Sealed,
    pub made_at: u64,
    pub tries: u32,
    /// `None` once it has been given up.
    pub next_at: Option<u64>,
    pub error: Option<String>,
}

impl Record for NoticeRecord {
    const KIND: &'static str = "notice";
    fn key(&self) -> String {
        self.key.clone()
    }
    /// A list gives the highest first: among those that wait, the one that is due first; after them, the latest given up.
    fn index(&self) -> Index {
        Index {
            at: self.next_at.map_or(self.made_at, |next_at| i64::MAX as u64 - next_at),
            ended_at: self.next_at.is_none().then_some(self.made_at),
            owner: self.owner.clone(),
            parent: self.next_at.map(|_| self.channel.clone()),
            reference: self.error.as_ref().map(|_| TROUBLED.into()),
            ..Index::default()
        }
    }
}

pub struct Notices {
    pub(super) channels: Vec<Channel>,
    pub(super) store: Store,
    pub(super) clock: Clock,
    pub(super) added: Changes,
    policy: Arc<Policy>,
}

fn key_of(channel: &Channel, owner: &str, subject: &str) -> String {
    format!("{} {owner} {subject}", channel.id)
}

impl Notices {
    pub fn new(channels: Vec<Channel>, store: Store, policy: Arc<Policy>, clock: Clock) -> Result<Self> {
        let notices = Self { channels, store, clock, added: Changes::default(), policy };
        notices.mark_stranded()?;
        Ok(notices)
    }

    /// A notice whose channel is gone waits out its day, since a command may have started the node without its settings.
    fn mark_stranded(&self) -> Result<()> {
        for notice in self.store.list::<NoticeRecord>(Filter::live()) {
            let notice = notice?;
            if self.channels.iter().any(|channel| channel.id == notice.channel) {
                continue;
            }
            let next_at = notice.next_at.filter(|_| self.clock.now() < notice.made_at + DAY_MS);
            let error = Some(format!(
                "its {} is no longer in the settings",
                if notice.event == NoticeEvent::Task { "host" } else { "[[notify]]" }
            ));
            if (next_at, &error) != (notice.next_at, &notice.error) {
                self.store.put(&NoticeRecord { next_at, error, ..notice }, Need::Outcome)?;
            }
        }
        Ok(())
    }

    /// Nobody is called to a gate that has ended. A notice that was refused still shows as that.
    pub fn withdraw(&self, owner: &str, subject: &str) -> Result<()> {
        for channel in &self.channels {
            match self.store.get::<NoticeRecord>(&key_of(channel, owner, subject))? {
                Some(notice) if notice.error.is_some() => {
                    self.store.put(&NoticeRecord { next_at: None, ..notice }, Need::Outcome)?
                }
                Some(notice) => self.store.remove::<NoticeRecord>(&notice.key, Need::Outcome)?,
                None => {}
            }
        }
        Ok(())
    }

    pub fn is_anyone_told(&self) -> bool {
        !self.channels.iter().all(Channel::is_for_pushes)
    }

    pub fn pushes_at_all(&self) -> bool {
        self.channels.iter().any(Channel::is_for_pushes)
    }

    pub fn pushes_to(&self, url: &url::Url) -> bool {
        self.channels.iter().any(|channel| channel.pushes_to(url))
    }

    /// As [`Self::write_with`]. A push to a host that is no longer allowed is left out.
    pub fn write_with_pushes(&self, mut batch: Batch, pushes: Vec<Push>, owner: &str) -> Result<()> {
        for push in pushes {
            if let Some(channel) = self.channels.iter().find(|channel| channel.pushes_to(&push.url)) {
                batch.put(&self.record_of(channel, &News::Push(Box::new(push)), owner)?)?;
            }
        }
        self.store.write(batch, Need::Outcome)?;
        self.added.announce();
        Ok(())
    }

    /// Writes `batch` together with a notice for each channel that wants this news, so that neither is stored alone.
    pub fn write_with(&self, mut batch: Batch, news: &News, owner: &str) -> Result<()> {
        for channel in self.channels.iter().filter(|channel| channel.events.contains(&news.event())) {
            batch.put(&self.record_of(channel, news, owner)?)?;
        }
        self.store.write(batch, Need::Outcome)?;
        self.added.announce();
        Ok(())
    }

    fn record_of(&self, channel: &Channel, news: &News, owner: &str) -> Result<NoticeRecord> {
        let mut redacted = json!(news);
        self.policy.rules().redactor.value(&mut redacted);
        // A mask may have struck at a word that the news is read by.
        let redacted = News::deserialize(redacted).unwrap_or_else(|_| news.clone());
        let now = self.clock.now();
        let waiting = self.store.count::<NoticeRecord>(&Filter::parts_of(&channel.id))?;
        // A gate has only minutes, so its notice goes first. There is at most one for each session.
        let is_urgent = news.event() == NoticeEvent::Gate;
        let has_room = is_urgent || waiting < MAX_WAITING;
        Ok(NoticeRecord {
            key: key_of(channel, owner, &news.subject()),
            id: format!("msg_{}", uuid::Uuid::new_v4().simple()),
            channel: channel.id.clone(),
            kind: channel.kind,
            event: news.event(),
            owner: owner.into(),
            news: self.store.key().seal(&redacted.with_link_of(news))?,
            made_at: now,
            tries: 0,
            next_at: has_room.then_some(if is_urgent { now.saturating_sub(DAY_MS) } else { now }),
            error: (!has_room).then(|| format!("{MAX_WAITING} notices were waiting already")),
        })
    }

    pub(super) fn next_of(&self, channel: &Channel) -> Result<Option<NoticeRecord>> {
        self.store.list(Filter::parts_of(&channel.id)).next().transpose()
    }

    pub fn undelivered(&self, caller: &Caller) -> Result<Vec<UndeliveredNotice>> {
        let troubled = Filter { reference: Some(TROUBLED.into()), owner: caller.overseen_owner(), ..Filter::default() };
        let view = |notice: NoticeRecord| {
            let about = UndeliveredNotice::default().kind(notice.kind.to_string()).event(notice.event.to_string());
            about
                .at(notice.made_at)
                .tries(notice.tries)
                .error(notice.error.unwrap_or_default())
                .retry_at(notice.next_at)
        };
        self.store.list(troubled).take(MAX_SHOWN).map(|notice| notice.map(view)).collect()
    }

    pub fn prune(&self) -> Result<()> {
        self.mark_stranded()?;
        self.store.prune::<NoticeRecord>(Filter { skip: MAX_GIVEN_UP, ..Filter::ended_before(u64::MAX) })?;
        self.store.prune::<NoticeRecord>(Filter::ended_before(self.clock.now().saturating_sub(SHOWN_FOR_MS)))
    }
}
