//! Notices, sent to stand-ins for the chat services, and to a real mail server.

use crate::harness::*;
use axum::{Json, http::StatusCode, response::IntoResponse};
use parking_lot::Mutex;
use rustix::process::Signal;

const HOSTILE: &str = "请登录 <!channel> <at user_id=\"all\"></at>\r\nBcc: x@y.test";

pub fn channel(kind: &str, url: &str, more: &str) -> String {
    format!("[[notify]]\nkind = '{kind}'\nurl = '{url}'\n{more}\n")
}

pub fn body_of(hit: &Hit) -> Value {
    serde_json::from_slice(&hit.body).unwrap()
}

/// It fails with no browser.
fn fail_a_run(node: &Node) -> Value {
    let step = json!({"op": "expect", "that": "${false}", "message": HOSTILE});
    node.fails(json!({"op": "run", "steps": [step]}), "EXPECTATION_FAILED")
}

fn undelivered(node: &Node) -> Vec<Value> {
    node.ok(json!({"op": "health"}))["undeliveredNotices"].as_array().cloned().unwrap_or_default()
}

fn says(script: &str, arguments: &[&str]) -> String {
    let output = python().arg("-c").arg(script).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn signature(key: &str, message: &str) -> String {
    let script = "import base64, hmac, sys; print(base64.b64encode(hmac.digest(*(text.encode() for text in sys.argv[1:]), 'sha256')).decode())";
    says(script, &[key, message])
}

#[test]
fn each_service_gets_its_own_body_and_signature_and_a_pages_text_stays_text() {
    let (site, secret) = (Site::new(), "whsec_c2VjcmV0IG9mIHRoZSB0ZXN0");
    let kinds = ["slack", "dingtalk", "feishu", "wecom", "webhook"];
    let settings = kinds.map(|kind| {
        let url = site.on(&format!("/{kind}"), |_| Json(json!({"errcode": 0})));
        channel(
            kind,
            &url,
            &if ["slack", "wecom"].contains(&kind) { String::new() } else { format!("secret = '{secret}'") },
        )
    });
    let node = Node::new(&settings.concat());
    fail_a_run(&node);
    until("all have it", || kinds.iter().all(|kind| !site.to(&format!("/{kind}")).is_empty()));
    let [slack, dingtalk, feishu, wecom, webhook] = kinds.map(|kind| site.to(&format!("/{kind}")).remove(0));
    for (hit, place) in
        [(&slack, "/text"), (&dingtalk, "/text/content"), (&feishu, "/content/text"), (&wecom, "/text/content")]
    {
        let said = text(body_of(hit).pointer(place).unwrap());
        assert!(said.contains("请登录") && !said.contains('<') && !said.contains("\nBcc"), "{said}");
    }
    assert_eq!(
        dingtalk.param("sign").unwrap(),
        signature(secret, &format!("{}\n{secret}", dingtalk.param("timestamp").unwrap()))
    );
    let feishu = body_of(&feishu);
    assert_eq!(feishu["sign"], signature(&format!("{}\n{secret}", text(&feishu["timestamp"])), ""));

    let headers = ["webhook-id", "webhook-timestamp", "webhook-signature"]
        .map(|name| (name.to_owned(), json!(webhook.header(name))));
    let headers = Value::Object(headers.into_iter().collect()).to_string();
    let verify = "import json, sys, standardwebhooks as s; print(s.Webhook(sys.argv[1]).verify(sys.argv[2], json.loads(sys.argv[3]))['type'])";
    assert_eq!(says(verify, &[secret, str::from_utf8(&webhook.body).unwrap(), &headers]), "run.failed");
}

#[test]
fn what_may_pass_is_tried_again_and_what_cannot_shows_in_health_and_the_console() {
    let site = Site::new();
    let refusing_once = |path: &str, refusal: fn() -> axum::response::Response| {
        let is_first = Mutex::new(true);
        site.on(path, move |_| {
            if std::mem::take(&mut *is_first.lock()) { refusal() } else { Json(json!({"code": 0})).into_response() }
        })
    };
    let node = Node::new(
        &[
            channel("feishu", &refusing_once("/fast", || Json(json!({"code": 11232})).into_response()), ""),
            channel(
                "slack",
                &refusing_once("/later", || (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response()),
                "",
            ),
            channel("webhook", &refusing_once("/moved", || redirect(302, "/elsewhere")), ""),
            channel(
                "dingtalk",
                &site.on("/secret-path", |_| Json(json!({"errcode": 310_000, "errmsg": "sign not match"}))),
                "",
            ),
        ]
        .concat(),
    );
    fail_a_run(&node);
    until("each has had it again", || ["/fast", "/later", "/moved"].iter().all(|path| site.to(path).len() == 2));
    until("only one is left", || undelivered(&node).len() == 1);
    let left = undelivered(&node).remove(0);
    assert_eq!((&left["kind"], &left["retryAt"], site.to("/elsewhere").len()), (&json!("dingtalk"), &Value::Null, 0));
    let console =
        http().get(format!("{}/console/panels", node.url)).bearer_auth(&node.token).send().unwrap().text().unwrap();
    has(console, "sign not match");
    lacks(node.everything(), "secret-path");
}

#[test]
fn a_burst_keeps_to_the_services_rate_across_a_restart() {
    let site = Site::new();
    let robot = channel("dingtalk", &site.on("/robot", |_| Json(json!({"errcode": 0}))), "");
    let node = Node::new(&(robot + &channel("webhook", &site.on("/hook", |_| "ok"), "")));
    for _ in 0..25 {
        fail_a_run(&node);
    }
    until("both have had theirs", || site.to("/robot").len() >= 20 && site.to("/hook").len() == 25);
    let node = node.stop(Signal::TERM).start();
    fail_a_run(&node);
    until("the hook has the last", || site.to("/hook").len() == 26);
    assert_eq!(site.to("/robot").len(), 20);
}

#[test]
fn a_kill_loses_no_notice() {
    let site = Site::new();
    let node = Node::new(&channel("webhook", &site.on("/hook", |_| StatusCode::BAD_GATEWAY), ""));
    fail_a_run(&node);
    until("it has been refused", || !site.to("/hook").is_empty());
    let home = node.stop(Signal::KILL);
    let tries = site.to("/hook").len();
    site.on("/hook", |_| "ok");
    // A command may start the node without its settings.
    home.configure("");
    let home = home.start().stop(Signal::TERM);
    home.configure(&channel("webhook", &site.at("/hook"), ""));
    let _node = home.start();
    until("it has come again", || site.to("/hook").len() > tries);
    let hits = site.to("/hook");
    assert_eq!(hits[0].header("webhook-id"), hits[tries].header("webhook-id"));
}

const MAIL_SERVER: &str = "
import email, email.policy, json, sys, threading
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
class Box:
    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        print(json.dumps([envelope.rcpt_tos, mail['subject'], mail.get_content()], ensure_ascii=False), flush=True)
        return '250 OK'
check = lambda server, session, envelope, way, login: AuthResult(success=login.password == b'right', handled=False)
Controller(Box(), hostname='127.0.0.1', port=int(sys.argv[1]), authenticator=check, auth_required=True, auth_require_tls=False).start()
print('ready', flush=True)
threading.Event().wait()
";

#[test]
fn mail_reaches_a_real_server_and_doctor_tells_of_a_wrong_password() {
    let port = free_port();
    let server = Process::start(python().args(["-X", "utf8", "-c", MAIL_SERVER, &port.to_string()]));
    server.line("ready");
    let mail = |password: &str| {
        let more =
            format!("secret = '{password}'\nfrom = 'node@office.test'\nto = ['clerk@office.test']\nlanguage = 'zh'");
        channel("email", &format!("smtp://127.0.0.1:{port}"), &more)
    };
    let home = Home::new(&mail("wrong"));
    let (ok, said) = home.cli(&["doctor", "--notify"]);
    assert!(!ok && said.contains("535"), "{said}");
    home.configure(&mail("right"));
    let node = home.start();
    fail_a_run(&node);
    let mail: Value = serde_json::from_str(&server.line("请登录")).unwrap();
    assert_eq!((&mail[0], &mail[1]), (&json!(["clerk@office.test"]), &json!("agent-node: 任务 失败")));
}
