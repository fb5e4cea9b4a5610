//! The envelope, the flattening rules and the parameter check, through the public API.
#![allow(clippy::unwrap_used)]

use agent_spi::ops::{Click, Decision, ExtractTable, Fill, HumanResume, Next, Params, Select, Total};
use agent_spi::{Call, ErrorCode, Message, NodeId, Object, Result, Route, Topics};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn call(message: &Value) -> Result<Call> {
    Call::flatten(Message::parse(message.to_string().as_bytes()).body?)
}

fn parse<P: Params>(mut params: Value) -> Result<P> {
    if P::NAME != "human.resume" {
        params["sessionId"] = "S".into();
    }
    P::parse(params.as_object().unwrap().clone())
}

fn refusal<P: Params>(params: Value) -> String {
    let error = parse::<P>(params).err().unwrap();
    assert_eq!(error.code, ErrorCode::InvalidParams);
    error.message
}

#[test]
fn bodies_flatten_as_the_table_says() {
    let veto = json!({"confirmId": "G", "action": "cancelled"});
    let rows = [
        (json!({"op": "health"}), "health", json!({})),
        (json!({"action": "capabilities"}), "capabilities", json!({})),
        (json!({"action": "capabilities", "parameters": {}}), "capabilities", json!({})),
        (json!({"action": null, "parameters": {"op": "health"}}), "health", json!({})),
        (json!({"action": "health", "parameters": {"op": "capabilities"}}), "capabilities", json!({})),
        (json!({"op": "health", "parameters": {"op": "ping"}}), "ping", json!({})),
        (
            json!({"action": "navigate", "url": "A", "sessionId": "S", "parameters": {"url": "B"}}),
            "navigate",
            json!({"url": "B", "sessionId": "S"}),
        ),
        (json!({"action": "human.resume", "parameters": veto}), "human.resume", veto.clone()),
        (json!({"op": "human.resume", "confirmId": "G", "action": "cancelled"}), "human.resume", veto.clone()),
        (json!({"action": "human.resume", "parameters": veto.to_string()}), "human.resume", veto.clone()),
        (json!({"op": "navigate", "url": "A", "parameters": {"url": null}}), "navigate", json!({"url": "A"})),
    ];
    for (body, op, params) in rows {
        for message in [body.clone(), json!({"messageId": 1, "payload": body}), json!({"payload": body.to_string()})] {
            let call = call(&message).unwrap();
            assert_eq!((call.op.as_str(), Value::from(call.params)), (op, params.clone()), "{message}");
        }
    }
}

#[test]
fn a_body_with_no_op_is_refused_with_the_reason() {
    for (body, reason) in [
        (json!({"parameters": {"action": "cancelled"}}), "names no op"),
        (json!({}), "names no op"),
        (json!({"action": null}), "null"),
        (json!({"op": "ping", "parameters": []}), "parameters must be a JSON object"),
        (json!({"op": 7}), "not a number"),
        (json!([1]), "not a list"),
        (json!({"payload": 3}), "payload must be a JSON object"),
        (json!({"op": "ping", "timeoutMs": "soon"}), "timeoutMs"),
    ] {
        let error = call(&body).unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidRequest, "{body}");
        assert!(error.message.contains(reason), "{body}: {error}");
    }
}

#[test]
fn a_label_is_never_taken_for_a_decision() {
    for body in [
        json!({"action": "human.resume", "parameters": {"confirmId": "G"}}),
        json!({"op": "human.resume", "action": "confirmed", "parameters": {"confirmId": "G"}}),
        json!({"op": "human.resume", "action": "confirmed", "parameters": {"confirmId": "G", "action": "cancelled"}}),
        json!({"op": "human.resume", "confirmId": "G", "action": "yes"}),
    ] {
        let error = call(&body).and_then(|call| HumanResume::parse(call.params)).err().unwrap();
        assert_eq!(error.code, ErrorCode::InvalidParams, "{body}");
    }
    let american = parse::<HumanResume>(json!({"confirmId": "G", "action": "CANCELED"})).unwrap();
    assert_eq!(american.action, Decision::Cancelled);
}

#[test]
fn loose_values_are_converted_and_wrong_ones_named() {
    let fill = parse::<Fill>(json!({"ref": "12", "value": 2026, "commit": "False"})).unwrap();
    assert_eq!((fill.target.reference, fill.value.as_deref(), fill.commit), (Some(12), Some("2026"), Some(false)));
    let table =
        parse::<ExtractTable>(json!({"next": r#"{"text":"下一页"}"#, "total": "137", "format": "CSV"})).unwrap();
    assert!(matches!((table.next, table.total), (Some(Next::Target(_)), Some(Total::Count(137)))));
    assert_eq!(parse::<Select>(json!({"ref": 1, "value": [1, "b"]})).unwrap().value.as_slice(), ["1", "b"]);

    assert!(refusal::<Click>(json!({"selecter": "a"})).contains(r#""selecter"; did you mean "selector"?"#));
    assert!(refusal::<Click>(json!({"ref": 1, "text": "a"})).contains("ref and text"));
    assert!(refusal::<Click>(json!({"ref": -1})).contains("ref must be at least 0"));
    assert!(refusal::<Click>(json!({})).contains("a target is needed"));
    assert!(refusal::<ExtractTable>(json!({"next": {"txt": "a"}})).contains("next.txt"));
    let rounded = serde_json::from_str(r#"{"ref": 1, "value": 24312000000012345678}"#).unwrap();
    assert!(refusal::<Fill>(rounded).contains("send it as a string"));
}

#[test]
fn a_bad_body_keeps_its_reply_route() {
    let nested = |depth: usize| format!(r#"{{"replyTo":"r","a":{}{}}}"#, "[".repeat(depth - 1), "]".repeat(depth - 1));
    assert!(Message::parse(nested(64).as_bytes()).body.is_ok());
    let huge = json!({"op": "ping", "pad": "x".repeat(1 << 20), "replyTo": "r"}).to_string();
    for (text, reason) in [(nested(65), "64 deep"), (nested(50_000), "64 deep"), (huge, "1 MiB")] {
        let message = Message::parse(text.as_bytes());
        assert_eq!(message.envelope.reply_to.as_deref(), Some("r"));
        assert!(message.body.unwrap_err().message.contains(reason));
    }
    assert!(Message::parse(b"\xef\xbb\xbf{\"op\":\"ping\"}\r\n").body.is_ok());
}

#[test]
fn the_first_route_on_offer_is_taken() {
    let topics = Topics::new("a2a");
    let route = |message: Value, response: Option<&str>| {
        let response = response.map(|topic| Route::new(topic.into(), None));
        Message::parse(message.to_string().as_bytes()).envelope.route(&topics, response).map(|route| route.topic)
    };
    let all = json!({"replyTo": "r", "headers": {"replyNodeId": "n"}, "fromAgentId": "a"});
    assert_eq!(route(all.clone(), Some("v5")).unwrap(), "v5");
    assert_eq!(route(all, None).unwrap(), "r");
    assert_eq!(route(json!({"headers": {"replyNodeId": "n"}, "fromAgentId": "a"}), None).unwrap(), "a2a/node/n/inbox");
    assert_eq!(route(json!({"fromAgentId": "财务"}), None).unwrap(), "a2a/agent/财务/inbox");
    for unusable in ["a/#", "a/+/b", "a2a/roster/n", "a2a/notify/x", "$SYS/x", "a\u{0}", "a\u{ffff}"] {
        assert_eq!(route(json!({"replyTo": unusable}), None), None, "{unusable}");
    }
}

#[test]
fn only_requests_are_run() {
    let is_request = |message: Value| Message::parse(message.to_string().as_bytes()).envelope.is_request();
    assert!(is_request(json!({})) && is_request(json!({"messageType": "query", "headers": {"requestId": "1"}})));
    assert!(
        !is_request(json!({"messageType": "TASK_RESPONSE"})) && !is_request(json!({"headers": {"requestId": "1"}}))
    );
}

#[test]
fn an_id_names_its_node() {
    let node: NodeId = "sandbox-8081".parse().unwrap();
    assert_eq!(NodeId::owner_of(&node.mint()), Some(node));
    assert!(["", "a.b", "a/b", "节点", &"x".repeat(65)].iter().all(|id| id.parse::<NodeId>().is_err()));
}

fn keys() -> impl Strategy<Value = Object> {
    let value = prop_oneof![Just(Value::Null), "[a-z]{1,4}".prop_map(Value::from)];
    prop::collection::vec(("op|action|url|sessionId|value", value), 0..6).prop_map(Object::from_iter)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn wrapped_keys_win_and_the_label_never_leaks(outer in keys(), inner in keys()) {
        let given = |keys: &Object, key: &str| keys.get(key).filter(|value| !value.is_null()).cloned();
        let mut body = outer.clone();
        body.insert("parameters".into(), inner.clone().into());
        let op = given(&inner, "op").or(given(&outer, "op")).or(given(&outer, "action"));
        let flat = Call::flatten(body);
        prop_assert_eq!(flat.as_ref().ok().map(|call| Value::from(call.op.clone())), op);
        if let Ok(call) = flat {
            prop_assert_eq!(given(&call.params, "action"), given(&inner, "action"));
            for key in ["url", "sessionId", "value"] {
                prop_assert_eq!(given(&call.params, key), given(&inner, key).or(given(&outer, key)));
            }
        }
    }

    #[test]
    fn a_flat_body_equals_its_wrapped_form(mut params in keys()) {
        params.remove("op");
        let wrapped = call(&json!({"action": "tabs", "parameters": params}));
        params.insert("op".into(), "tabs".into());
        prop_assert_eq!(Call::flatten(params), wrapped);
    }

    #[test]
    fn any_bytes_get_a_body_or_a_reason(bytes in prop::collection::vec(any::<u8>(), 0..64)) {
        if let Err(error) = Message::parse(&bytes).body {
            prop_assert_eq!(error.code, ErrorCode::InvalidRequest);
        }
    }
}
