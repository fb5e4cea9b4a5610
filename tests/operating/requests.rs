//! Envelopes, reply routes, bad input and repeats, on both brokers.

use crate::harness::*;
use rumqttc::v5::mqttbytes::v5::PublishProperties;

pub fn on_both_brokers(test: impl Fn(Node)) {
    test(Node::new(""));
    test(Mosquitto::new().node("n1", ""));
}

fn answer_to(node: &Node, bytes: impl Into<Vec<u8>>) -> Heard {
    let start = node.heard.len();
    let correlation = new_id().into_bytes();
    let properties = PublishProperties {
        response_topic: Some("a2a/agent/test.caller/inbox".into()),
        correlation_data: Some(correlation.clone().into()),
        ..Default::default()
    };
    node.publish(INBOX, bytes, false, properties);
    node.heard.find(start, PATIENCE, |heard| heard.correlation.as_ref() == Some(&correlation)).unwrap()
}

#[test]
fn a_reply_takes_the_first_route_that_is_offered() {
    on_both_brokers(|node| {
        node.subscribe("my/回复");
        node.subscribe("a2a/node/office-1/inbox");
        let routes = [
            (json!({"replyTo": "my/回复", "headers": {"replyNodeId": "office-1"}}), "my/回复"),
            (json!({"headers": {"replyNodeId": "office-1"}}), "a2a/node/office-1/inbox"),
            (json!({}), "a2a/agent/test.caller/inbox"),
        ];
        for (mut message, topic) in routes {
            (message["payload"], message["traceId"], message["messageType"]) =
                (json!({"action": "ping"}), json!("t1"), json!("query"));
            let id = node.send(message);
            let heard = node.heard.wait(|heard| heard.message["headers"]["requestId"] == id);
            assert_eq!(
                (heard.topic.as_str(), &heard.message["traceId"], &heard.message["payload"]["result"]["nodeId"]),
                (topic, &json!("t1"), &json!(node.id))
            );
        }
    });
}

#[test]
fn a_reply_to_a_forbidden_topic_is_kept_and_not_sent() {
    on_both_brokers(|node| {
        for topic in ["a/#", NOTIFY, "a2a/roster/x"] {
            let id = node.send(json!({"op": "ping", "replyTo": topic}));
            let kept = &node.ok(json!({"op": "messages", "requestId": id}))["messages"][0];
            assert_eq!((&kept["status"], &kept["payload"]["success"]), (&json!("UNDELIVERABLE"), &json!(true)));
        }
    });
}

#[test]
fn bad_input_is_named_and_the_node_goes_on() {
    on_both_brokers(|node| {
        let deep = format!(r#"{{"op":"ping","x":{}{}}}"#, "[".repeat(5000), "]".repeat(5000));
        let cases: [(Vec<u8>, &str, &str); 10] = [
            (b"\xff\xfe{".into(), "INVALID_REQUEST", "not JSON"),
            (b"".into(), "INVALID_REQUEST", "not JSON"),
            (b"[1]".into(), "INVALID_REQUEST", "object"),
            (b"{}".into(), "INVALID_REQUEST", "no op"),
            (br#"{"action":null,"parameters":{}}"#.into(), "INVALID_REQUEST", "null"),
            (deep.into(), "INVALID_REQUEST", "64 deep"),
            (json!({"op": "ping", "x": "x".repeat(3 << 20)}).to_string().into(), "TOO_LARGE", "1 MiB"),
            (br#"{"op":"helth"}"#.into(), "UNKNOWN_OP", "\"health\""),
            (br#"{"op":"open","ulr":"x"}"#.into(), "INVALID_PARAMS", "\"url\""),
            (br#"{"op":"ping","timestamp":5,"timeoutMs":5}"#.into(), "TIMEOUT", "not run"),
        ];
        for (bytes, code, why) in cases {
            has(text(&failure(answer_to(&node, bytes).message["payload"].take(), code)["errorMessage"]), why);
        }
        success(answer_to(&node, "\u{feff}{\"op\":\"health\"}").message["payload"].take());
    });
}

#[test]
fn answers_and_retained_requests_are_never_run() {
    on_both_brokers(|node| {
        let ignored = [
            json!({"op": "ping", "messageType": "TASK_RESPONSE"}),
            json!({"op": "ping", "headers": {"requestId": "r"}}),
        ]
        .map(|message| node.send(message));
        node.publish(
            INBOX,
            json!({"op": "ping", "fromAgentId": node.name, "messageId": "kept"}).to_string(),
            true,
            Default::default(),
        );
        node.ok(json!({"op": "ping"}));
        for id in [&ignored[0], &ignored[1], "kept"] {
            assert_eq!(node.reply_within(0, id, Default::default()), None);
        }
    });
}

const PAY: &str = r#"<button onclick="hit('paid')">Pay</button>"#;

#[test]
fn a_repeat_gets_the_first_reply_and_does_not_run() {
    let (site, node) = stage(PAY);
    let tab = node.open(site.url());
    let pay = tab.message("click", json!({"text": "Pay", "messageId": "m1"}));
    node.send(pay.clone());
    node.send(pay.clone());
    node.heard.wait(|heard| heard.message["headers"]["replayed"] == true);
    let again = node.exchange(pay);
    assert_eq!((&again["headers"]["replayed"], &again["payload"]), (&json!(true), &node.reply("m1")));
    tab.fails("hover", json!({"text": "Pay", "messageId": "m1"}), "CONFLICT");
    assert_eq!(site.told(), ["paid"]);
}

#[test]
fn a_request_that_was_refused_or_never_got_a_turn_leaves_its_id_free() {
    let (site, node) = stage(PAY);
    let tab = node.open(site.url());
    let slow = node.send(tab.message("wait", json!({"ms": 1500})));
    tab.fails("hover", json!({"text": "Pay", "messageId": "m3", "timeoutMs": 1}), "TIMEOUT");
    node.reply(&slow);
    tab.ok("hover", json!({"text": "Pay", "messageId": "m3"}));
    tab.fails("navigate", json!({"url": "file:///", "messageId": "m2"}), "POLICY_DENIED");
    tab.ok("navigate", json!({"url": site.url(), "messageId": "m2"}));
}

#[test]
fn ops_on_one_session_run_in_the_order_sent() {
    let (site, node) = stage(r#"<input aria-label=N onchange="hit(value)">"#);
    let tab = node.open(site.url());
    let values: Vec<_> = (0..30).map(|at| at.to_string()).collect();
    let ids: Vec<_> =
        values.iter().map(|value| node.send(tab.message("fill", json!({"label": "N", "value": value})))).collect();
    for id in ids {
        success(node.reply(&id));
    }
    assert_eq!(site.told(), values);
}
