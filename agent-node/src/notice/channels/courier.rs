//! Takes each channel's notices from the queue to its service, and tries again what may pass.

use super::channel::Channel;
use super::pace::Pace;
use super::queue::{NoticeRecord, Notices};
use super::sending::{Attempt, Refusal};
use crate::store::{Batch, Need};
use crate::{clock::DAY_MS, signals::Shutdown};
use agent_spi::Result;
use futures_util::future::join_all;
use std::{sync::Arc, time::Duration};

const FIRST_PAUSE_MS: u64 = 1000;
const LONGEST_PAUSE_MS: u64 = 600_000;
/// The queue is looked at this often even with no news, since the clock may jump.
const LONGEST_SLEEP: Duration = Duration::from_secs(30);

impl Notices {
    pub async fn deliver(self: Arc<Self>, shutdown: Shutdown) {
        join_all(self.channels.iter().map(|channel| self.serve(channel, &shutdown))).await;
    }

    async fn serve(&self, channel: &Channel, shutdown: &Shutdown) {
        let mut added = self.added.subscribe();
        // A command's own node shuts down as its run ends, and the notice of that must leave first.
        let mut delay = Some(shutdown.delay());
        loop {
            added.mark_unchanged();
            let wait = self.send_due(channel).await.unwrap_or_else(|error| {
                tracing::error!(%error, "the queue of notices cannot be used");
                LONGEST_SLEEP
            });
            if wait.is_zero() {
                continue;
            }
            delay.take_if(|_| shutdown.has_begun());
            tokio::select! {
                _ = tokio::time::timeout(wait.min(LONGEST_SLEEP), added.changed()) => {}
                () = shutdown.begun(), if delay.is_some() => {}
            }
            delay = Some(shutdown.delay());
        }
    }

    /// Sends the next notice if its time has come. Returns how long it is until another's may have.
    async fn send_due(&self, channel: &Channel) -> Result<Duration> {
        let Some(mut notice) = self.next_of(channel)? else { return Ok(LONGEST_SLEEP) };
        let mut pace =
            self.store.get::<Pace>(&channel.id)?.unwrap_or(Pace { channel: channel.id.clone(), ..Pace::default() });
        let now = self.clock.now();
        let due_at = notice
            .next_at
            .filter(|at| *at <= now + LONGEST_PAUSE_MS)
            .unwrap_or(now)
            .max(pace.free_at(channel.rates(), now));
        if due_at > now {
            return Ok(self.clock.until(due_at).max(Duration::from_millis(1)));
        }
        pace.count(now);
        self.store.put(&pace, Need::Outcome)?;
        let sent = match self.store.key().unseal(&notice.news) {
            Ok(news) => channel.send(&Attempt { id: &notice.id, news: &news, made_at: notice.made_at, now }).await,
            Err(error) => Err(Refusal::new(error.message, false)),
        };
        let mut batch = Batch::removing::<NoticeRecord>(&notice.key);
        if let Err(refusal) = sent {
            tracing::warn!(kind = %channel.kind, why = refusal.why, "a notice was not delivered");
            pace.hold(refusal.wait.unwrap_or_default(), self.clock.now());
            take_refusal(&mut notice, refusal, self.clock.now());
            batch = Batch::of(&notice)?;
            batch.put(&pace)?;
        }
        // A later notice of the same thing may have taken its place meanwhile.
        if self.store.get::<NoticeRecord>(&notice.key)?.is_some_and(|stored| stored.id == notice.id) {
            self.store.write(batch, Need::Outcome)?;
        }
        Ok(Duration::ZERO)
    }
}

/// A notice is tried for a day, with pauses that double. One that has waited out a stop of the node gets some tries too.
fn take_refusal(notice: &mut NoticeRecord, refusal: Refusal, now: u64) {
    let pause = (FIRST_PAUSE_MS << notice.tries.min(10)).min(LONGEST_PAUSE_MS);
    notice.tries += 1;
    let has_time = now < notice.made_at + DAY_MS || notice.tries < 10;
    notice.next_at = (refusal.may_pass && has_time).then_some(now + pause);
    notice.error = Some(refusal.why);
}
