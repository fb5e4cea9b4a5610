//! What each service wants in a request, and what its answer means. No I/O.

use super::sending::{Attempt, Refusal};
use crate::settings::NotifyKind;
use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;
use url::Url;

const WECOM_BYTES: usize = 2048;
/// The others take more than this, and nobody reads more in a chat.
const CHAT_BYTES: usize = 4000;

pub struct Post {
    pub url: Url,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

fn signature(key: &[u8], message: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    BASE64_STANDARD.encode(mac.chain_update(message).finalize().into_bytes())
}

/// Standard Webhooks has its secret in base64, after `whsec_`.
fn webhook_signature(secret: &str, id: &str, seconds: u64, body: &str) -> String {
    let key = BASE64_STANDARD.decode(secret.trim_start_matches("whsec_")).unwrap_or_else(|_| secret.into());
    format!("v1,{}", signature(&key, &format!("{id}.{seconds}.{body}")))
}

/// Feishu reads `<at>` as markup, and WeCom `<@name>` and `<a>`. Neither has a way to escape them.
fn without_markup(character: char) -> String {
    match character {
        '<' => "‹".into(),
        '>' => "›".into(),
        other => other.into(),
    }
}

fn for_slack(character: char) -> String {
    match character {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        other => other.into(),
    }
}

pub fn post_for(kind: NotifyKind, url: &Url, secret: Option<&str>, is_chinese: bool, attempt: &Attempt<'_>) -> Post {
    let (mut url, mut headers) = (url.clone(), Vec::new());
    let (words, seconds) = (attempt.news.words(is_chinese), attempt.now / 1000);
    let body = match kind {
        NotifyKind::Slack => json!({"text": words.text(CHAT_BYTES, for_slack), "mrkdwn": false, "unfurl_links": false}),
        NotifyKind::Dingtalk => {
            if let Some(secret) = secret {
                let sign = signature(secret.as_bytes(), &format!("{}\n{secret}", attempt.now));
                url.query_pairs_mut().append_pair("timestamp", &attempt.now.to_string()).append_pair("sign", &sign);
            }
            json!({"msgtype": "text", "text": {"content": words.text(CHAT_BYTES, without_markup)}})
        }
        NotifyKind::Feishu => {
            let mut body = json!({"msg_type": "text", "content": {"text": words.text(CHAT_BYTES, without_markup)}});
            if let Some(secret) = secret {
                body["timestamp"] = seconds.to_string().into();
                body["sign"] = signature(format!("{seconds}\n{secret}").as_bytes(), "").into();
            }
            body
        }
        NotifyKind::Wecom => json!({"msgtype": "text", "text": {"content": words.text(WECOM_BYTES, without_markup)}}),
        NotifyKind::Webhook | NotifyKind::Email => {
            let (event, data) = attempt.news.for_webhook();
            let made_at = jiff::Timestamp::from_millisecond(attempt.made_at as i64).unwrap_or_default();
            let body = json!({"type": event, "timestamp": made_at.to_string(), "data": data});
            headers = vec![("webhook-id", attempt.id.to_owned()), ("webhook-timestamp", seconds.to_string())];
            let signed =
                |secret| ("webhook-signature", webhook_signature(secret, attempt.id, seconds, &body.to_string()));
            headers.extend(secret.map(signed));
            body
        }
    };
    Post { url, headers, body: body.to_string() }
}

/// The codes for "busy" and "too fast", which come inside a 200.
fn passing_codes(kind: NotifyKind) -> &'static [i64] {
    match kind {
        NotifyKind::Dingtalk => &[-1, 130_101, 410_100],
        NotifyKind::Feishu => &[11_232, 11_233],
        NotifyKind::Wecom => &[-1, 45_009, 45_033],
        _ => &[],
    }
}

/// A redirect is never followed: the POST would become a GET, whose 200 would pass for a delivery.
pub fn judge(kind: NotifyKind, status: u16, body: &str) -> Result<(), Refusal> {
    let answer: Value = serde_json::from_str(body).unwrap_or_default();
    let code = ["errcode", "code", "StatusCode"].iter().find_map(|key| answer[key].as_i64());
    let said = answer["errmsg"].as_str().or(answer["msg"].as_str()).unwrap_or_default();
    let has_codes = !passing_codes(kind).is_empty();
    match (status, code.filter(|_| has_codes)) {
        (_, Some(code)) if code != 0 => {
            let may_pass = passing_codes(kind).contains(&code) || status == 429 || status >= 500;
            Err(Refusal::new(format!("it answered with code {code}: {said}"), may_pass))
        }
        (200..300, None) if has_codes => {
            Err(Refusal::new("its answer is not the service's own; a proxy may be in the way", true))
        }
        (200..300, _) => Ok(()),
        (400..500, _) if kind == NotifyKind::Webhook => {
            Err(Refusal::new(format!("it answered {status}"), status != 410))
        }
        (400..500, _) => Err(Refusal::new(format!("it answered {status} {body:.100}"), matches!(status, 408 | 429))),
        _ => Err(Refusal::new(format!("it answered {status}"), true)),
    }
}

#[cfg(test)]
mod tests {
    use super::super::news::News;
    use super::*;
    use agent_spi::results::{Gate, GateNotice};
    use proptest::prelude::*;

    const LINK: &str = "https://node.test/gate/n.1?token=abc";

    fn body_for(kind: NotifyKind, message: &str) -> Value {
        let news = News::Gate(Box::new(
            GateNotice::default().gate(Gate::default().message(message)).gate_url(LINK.to_owned()),
        ));
        let attempt = Attempt { id: "1", news: &news, made_at: 0, now: 0 };
        serde_json::from_str(&post_for(kind, &LINK.parse().unwrap(), None, true, &attempt).body).unwrap()
    }

    #[test]
    fn a_webhook_is_signed_as_the_standards_own_example_is() {
        let signed = webhook_signature(
            "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
            "msg_p5jXN8AQM9LWM0D4loKWxJek",
            1_614_265_330,
            r#"{"test": 2432232314}"#,
        );
        assert_eq!(signed, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }

    #[test]
    fn an_answer_is_a_delivery_only_if_it_says_so() {
        use NotifyKind::*;
        for (kind, status, body, may_pass) in [
            (Feishu, 200, r#"{"code": 0}"#, None),
            (Slack, 200, "ok", None),
            (Webhook, 200, r#"{"code": 7}"#, None),
            (Feishu, 200, r#"{"code": 11232}"#, Some(true)),
            (Dingtalk, 200, r#"{"errcode": -1}"#, Some(true)),
            (Wecom, 200, r#"{"errcode": 45009}"#, Some(true)),
            (Wecom, 200, "<html>Sign in to the proxy", Some(true)),
            (Slack, 302, "", Some(true)),
            (Slack, 429, "", Some(true)),
            (Dingtalk, 200, r#"{"errcode": 310000}"#, Some(false)),
            (Slack, 404, "no_service", Some(false)),
            (Webhook, 410, "", Some(false)),
        ] {
            assert_eq!(
                judge(kind, status, body).err().map(|refusal| refusal.may_pass),
                may_pass,
                "{kind} {status} {body}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(17), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_stays_text_and_fits_and_leaves_the_link_whole(message in "(发票|<@all>|<!channel>|&|\n|x){0,900}") {
            let (wecom, slack) = (body_for(NotifyKind::Wecom, &message), body_for(NotifyKind::Slack, &message));
            for (text, most) in [(&wecom["text"]["content"], WECOM_BYTES), (&slack["text"], CHAT_BYTES)] {
                let text = text.as_str().unwrap();
                prop_assert!(text.len() <= most && text.ends_with(LINK) && !text.contains(['<', '>']) && text.lines().count() <= 5);
            }
        }
    }
}
