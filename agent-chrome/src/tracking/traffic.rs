//! Tells the host of each request: when it left, and what became of it.

use super::clock::BrowserClock;
use crate::cdp::events::{Event, RequestStart, ResponseInfo};
use agent_spi::driver::{Host, RequestPurpose, Traffic};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

pub struct TrafficReporter {
    host: Arc<dyn Host>,
    clock: BrowserClock,
}

impl TrafficReporter {
    pub fn new(host: &Arc<dyn Host>) -> Self {
        Self { host: host.clone(), clock: BrowserClock::new(Instant::now()) }
    }

    pub fn report(&mut self, event: &Event) {
        match event {
            Event::RequestSent(start) => self.began(start),
            // The browser sends this once, even if it then sends the request again.
            Event::RequestLeaving(wire) => {
                let began = self.instant_at(wire.connect_timing.request_time).unwrap_or_else(Instant::now);
                self.host.traffic(Traffic::Left { id: &wire.request_id, began });
            }
            Event::AnswerArrived(wire) => self.host.traffic(Traffic::Answered { id: &wire.request_id }),
            Event::RequestAnswered(answer) => {
                let id = &answer.request_id;
                self.host.traffic(Traffic::Answered { id });
                self.tell_details(id, answer.response.as_ref());
                self.host.traffic(Traffic::Ended { id, was_cancelled: false });
            }
            Event::RequestFinished(end) | Event::RequestFailed(end) => {
                self.host.traffic(Traffic::Ended { id: &end.request_id, was_cancelled: end.canceled });
            }
            Event::Navigated(commit) if commit.frame.parent_id.is_none() => self.host.traffic(Traffic::NewPage),
            _ => {}
        }
    }

    fn began(&mut self, start: &RequestStart) {
        let time_of_day = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        self.clock.compare(start.timestamp, time_of_day - start.wall_time, Instant::now());
        let (id, request) = (&start.request_id, &start.request);
        self.tell_details(id, start.redirect_response.as_ref());
        let purpose = if start.is_work() { RequestPurpose::Work } else { RequestPurpose::Other };
        self.host.traffic(Traffic::Began { id, method: &request.method, url: &request.url, purpose });
    }

    fn tell_details(&self, id: &str, response: Option<&ResponseInfo>) {
        let Some(ResponseInfo { url, protocol, timing, .. }) = response else { return };
        let sent = timing.as_ref().and_then(|timing| self.instant_at(timing.request_time + timing.send_start / 1000.0));
        self.host.traffic(Traffic::AnswerDetails { id, url, sent, is_multiplexed: protocol == "h2" });
    }

    /// A past moment on the browser's clock.
    fn instant_at(&self, seconds: f64) -> Option<Instant> {
        self.clock.instant_at(seconds).map(|moment| moment.min(Instant::now()))
    }
}
