//! Brokers that refuse a message, or lack something.

use crate::harness::*;
use std::io::{Read, Write};

fn limited(bytes: usize) -> Mosquitto {
    let mut broker = Mosquitto::prepare(&format!("allow_anonymous true\nmessage_size_limit {bytes}"));
    broker.start();
    broker
}

#[test]
fn a_reply_beyond_a_limit_that_the_broker_never_stated_is_too_large_and_kept() {
    let (site, broker) = (Site::with(&"发票 0123456789 ".repeat(20_000)), limited(131_072));
    let node = broker.node("a", "");
    let tab = node.open(site.url());
    let id = node.send(tab.message("extract.text", json!({"maxChars": 200_000})));
    failure(node.reply(&id), "TOO_LARGE");
    let asked = json!({"op": "messages", "requestId": id}).to_string();
    let (_, kept) = node.api(&node.token, "request", Some(asked));
    has(kept, "发票 0123456789");

    // The node has learned the limit, and cuts a file to fit.
    let mut file = Value::Null;
    for _ in 0..3 {
        let put =
            json!({"op": "artifact.put", "name": "a", "artifactId": file["artifactId"], "base64": "A".repeat(80_000)});
        file = node.ok(put)["artifact"].take();
    }
    assert_eq!(fetch(&node, &file).len(), 180_000);
    lacks(node.process.output(), "no connection to the broker");
}

#[test]
fn a_person_is_called_without_a_picture_that_the_broker_refuses() {
    let (site, broker) = (Site::with(&"<b>发票</b> 0123456789 ".repeat(2000)), limited(16_384));
    let node = broker.node("a", "");
    let gate = node.open(site.url()).ok("human.request", json!({}));
    let notice = node.notified(&gate, "PENDING");
    assert!(notice["screenshot"].is_null() && notice["gateUrl"].is_string());
}

#[test]
fn doctor_names_a_limit_that_the_broker_never_stated() {
    has(limited(131_072).home("a", "").cli(&["doctor"]).1, "only about 128 KiB");
}

/// Stands in for RabbitMQ as far as its CONNACK, and grants any subscription.
fn broker_without_shared_subscriptions() -> u16 {
    const CONNACK: [u8; 7] = [0x20, 5, 0, 0, 2, 0x2a, 0];
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let serve = |mut client: std::net::TcpStream| -> std::io::Result<()> {
        let mut packet = [0; 1024];
        while client.read(&mut packet)? > 0 {
            match packet {
                [0x10, ..] => client.write_all(&CONNACK)?,
                [0x82, _, id_high, id_low, ..] => client.write_all(&[0x90, 4, id_high, id_low, 0, 1])?,
                _ => {}
            }
        }
        Ok(())
    };
    std::thread::spawn(move || {
        listener.incoming().flatten().for_each(|client| drop(std::thread::spawn(move || serve(client))))
    });
    port
}

#[test]
fn a_broker_without_shared_subscriptions_is_named_at_the_start_and_by_doctor() {
    let home = Home::new(&format!("mqtt.broker = 'mqtt://127.0.0.1:{}'", broker_without_shared_subscriptions()));
    for command in ["serve", "doctor"] {
        let (ok, said) = home.cli(&[command]);
        assert!(!ok && said.contains("lacks shared subscriptions"), "{said}");
    }
}
