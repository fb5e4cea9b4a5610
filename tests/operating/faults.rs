//! Three nodes work while nodes, browsers and the broker are killed. `FAULT_SEED` and `FAULT_REQUESTS` vary the run.

use crate::harness::*;
use rustix::process::Signal;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

const BUTTONS: usize = 14;

struct Caller<'a> {
    port: u16,
    name: String,
    bus: Option<Bus>,
    answered: &'a Log<()>,
}

impl Caller<'_> {
    /// Sends a request twice, and again under the same id until it has an answer that is not "try again".
    fn ask(&mut self, mut message: Value) -> Value {
        message["messageId"] = json!(new_id());
        let end = Instant::now() + PATIENCE;
        loop {
            assert!(Instant::now() < end, "no answer to {message}");
            self.bus = self.bus.take().or_else(|| Bus::try_new(self.port, &self.name, None));
            let reply = self.bus.as_ref().and_then(|bus| {
                let start = bus.heard.len();
                bus.send(message.clone());
                bus.reply_within(start, &bus.send(message.clone()), Duration::from_secs(2))
            });
            match reply.map(|mut reply| reply["payload"].take()) {
                Some(reply) if reply["errorCode"] != "UNDELIVERABLE" => {
                    self.answered.push(());
                    return reply;
                }
                Some(_) => {}
                None => self.bus = None,
            }
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

/// What one session's caller was told.
struct Told {
    job: usize,
    successes: Vec<String>,
    /// How many requests the site had received when a veto was answered.
    vetoed_at: Option<usize>,
}

fn work(caller: &mut Caller, site: &Site, job: usize) -> Told {
    let mut told = Told { job, successes: Vec::new(), vetoed_at: None };
    let opened = caller.ask(json!({"op": "open", "url": site.at(&format!("/open?{job}"))}));
    let Some(session) = opened["result"]["sessionId"].as_str() else { return told };
    told.successes.push(format!("{job} open"));
    for button in 0..BUTTONS {
        if button == BUTTONS - 4 {
            let gate = caller.ask(json!({"op": "human.request", "sessionId": session}));
            let action = if job.is_multiple_of(2) { "cancelled" } else { "confirmed" };
            let answer =
                caller.ask(json!({"op": "human.resume", "confirmId": gate["result"]["confirmId"], "action": action}));
            assert!(gate["success"] == false || answer["success"] == true, "{answer}");
            told.vetoed_at = (answer["result"]["frozen"] == true).then(|| site.hits.len());
        }
        let clicked =
            caller.ask(json!({"op": "click", "sessionId": session, "selector": format!("#b{button}"), "waitMs": 500}));
        if clicked["success"] == true {
            told.successes.push(format!("{job} {button}"));
        } else if clicked["errorCode"] == "BROWSER_CRASHED" {
            caller.ask(json!({"op": "navigate", "sessionId": session, "url": site.at(&format!("/?{job}"))}));
        }
    }
    caller.ask(json!({"op": "close", "sessionId": session}));
    told
}

#[test]
fn nothing_happens_twice_or_after_a_veto_and_every_success_is_true() {
    let (mut random, requests) = (seeded(), setting("FAULT_REQUESTS", 300));
    let site = Site::with(
        &(0..BUTTONS)
            .map(|at| format!("<button id=b{at} onclick=\"hit(location.search.slice(1) + ' {at}')\">B</button>"))
            .collect::<String>(),
    );
    site.on("/open", |hit| redirect(302, &format!("/?{}", hit.query)));
    let mut broker = Mosquitto::new();
    let mut nodes: Vec<_> = ["a", "b", "c"]
        .iter()
        .map(|id| broker.node(id, "mqtt.grace_seconds = 600\nlimits.rate_limits = false"))
        .collect();
    for node in &nodes {
        until("all know each other", || {
            ["a", "b", "c"].iter().all(|other| crate::operating::fleet::status_at(node, other)["status"] == "online")
        });
    }
    let (answered, jobs, port) = (Log::default(), AtomicUsize::new(0), broker.port);
    let told: Vec<Told> = std::thread::scope(|scope| {
        let worker = |at: usize| {
            let (mut caller, site, jobs) =
                (Caller { port, name: format!("worker{at}"), bus: None, answered: &answered }, &site, &jobs);
            scope.spawn(move || {
                std::iter::from_fn(|| {
                    (caller.answered.len() < requests).then(|| work(&mut caller, site, jobs.fetch_add(1, Relaxed)))
                })
                .collect::<Vec<_>>()
            })
        };
        let workers: Vec<_> = (0..3).map(worker).collect();
        for fault in 1..requests / 30 {
            let due = fault * 30 + random(20);
            until("the work goes on", || answered.len() >= due);
            let victim = random(3);
            match fault % 3 {
                0 => {
                    broker.kill();
                    broker.start();
                }
                1 => {
                    let restarted = nodes.remove(victim).stop(Signal::KILL).start();
                    nodes.push(restarted);
                }
                _ => nodes[victim].kill_browsers(),
            }
        }
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });

    let action = |hit: Hit| match hit.path.as_str() {
        "/open" => Some(format!("{} open", hit.query)),
        "/hit" => String::from_utf8(hit.body).ok(),
        _ => None,
    };
    let log: Vec<_> = site.hits.all().into_iter().map(action).collect();
    let times = |action: &String| log.iter().flatten().filter(|logged| *logged == action).count();
    assert_eq!(log.iter().flatten().find(|action| times(action) > 1), None, "it happened twice");
    for Told { job, successes, vetoed_at } in &told {
        assert_eq!(successes.iter().find(|action| times(action) == 0), None, "it was reported, and never happened");
        assert_eq!(
            log[vetoed_at.unwrap_or(log.len())..]
                .iter()
                .flatten()
                .find(|action| action.starts_with(&format!("{job} "))),
            None,
            "it followed a veto"
        );
    }
    assert!(
        told.iter().any(|told| told.vetoed_at.is_some())
            && told.iter().map(|told| told.successes.len()).sum::<usize>() > requests / 4
    );
    for home in nodes.into_iter().map(|node| node.stop(Signal::TERM)) {
        until("no browser is left", || home.browsers().is_empty());
    }
}
